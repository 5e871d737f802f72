/** The leaderboards and the other pages that the server renders whole. Only their buttons need code. */

import { FEATURE_ACTIONS } from "../features/registry.js";
import { request } from "../lib/api.js";
import { handleActions } from "../lib/feedback.js";
import { showLocalTimes } from "../lib/local-times.js";
import { replaceWith } from "../lib/site.js";

handleActions({
  ...FEATURE_ACTIONS,
  async redeem({ code }) {
    const player = await request("POST", "/links/redeem", { body: { code } });
    replaceWith(`/p/${player.id}`);
  },
});

showLocalTimes();

const currentTab = document.querySelector(".game-tabs [aria-current]");
if (currentTab instanceof HTMLElement) {
  currentTab.parentElement?.scrollTo({ left: currentTab.offsetLeft - innerWidth / 3 });
}
