/** The leaderboards and the other pages that the server renders whole. Only their buttons need code. */

import { FEATURE_ACTIONS } from "../features/registry.js";
import { handleActions } from "../lib/feedback.js";
import { showLocalTimes } from "../lib/local-times.js";

handleActions(FEATURE_ACTIONS);

showLocalTimes();

const currentTab = document.querySelector(".game-tabs [aria-current]");
if (currentTab instanceof HTMLElement) {
  currentTab.parentElement?.scrollTo({ left: currentTab.offsetLeft - innerWidth / 3 });
}
