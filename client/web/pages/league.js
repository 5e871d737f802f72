/** Works every `<button data-league="action">` on the league's pages. */

import { request } from "../lib/api.js";
import { attempt } from "../lib/feedback.js";
import { quickMatch } from "../features/quick-match/queue.js";
import { shareDaily } from "../lib/sharing.js";
import { playDaily, raceGhost } from "../features/daily.js";

/** @type {Record<string, (data: DOMStringMap) => Promise<unknown>>} */
const ACTIONS = {
  match: ({ game = "" }) => quickMatch(game),
  daily: ({ game = "" }) => playDaily(game),
  ghost: ({ ghost = "" }) => raceGhost(ghost),
  share: ({ text = "" }) => shareDaily(text),
  async redeem({ code }) {
    const player = await request("POST", "/links/redeem", { body: { code } });
    location.replace(`/p/${player.id}`);
  },
};

for (const button of document.querySelectorAll("button")) {
  const action = ACTIONS[button.dataset.league ?? ""];
  if (action) button.addEventListener("click", () => attempt(button, () => action(button.dataset)));
}

const currentTab = document.querySelector(".game-tabs [aria-current]");
if (currentTab instanceof HTMLElement) {
  currentTab.parentElement?.scrollTo({ left: currentTab.offsetLeft - innerWidth / 3 });
}
