/** Works every `<button data-start="way" data-game="id">` on the page. */

import { quickMatch } from "../../features/quick-match/queue.js";
import { playDaily } from "../../features/daily.js";
import { attempt } from "../../lib/feedback.js";
import { chooseBot } from "../../components/bot-dialog.js";
import { openCustomRace } from "./custom-race.js";
import { raceBot, startPractice, startRace } from "../../components/races.js";

/** @type {Record<string, (game: string) => unknown>} */
const WAYS = {
  race: (game) => startRace({ game }),
  practice: startPractice,
  bot: (game) => chooseBot("Race a bot", (level) => raceBot(game, level)),
  quick: quickMatch,
  daily: playDaily,
  custom: (game) => openCustomRace(game),
  listed: (game) => openCustomRace(game, { listed: true }),
};

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-start]") : null;
  if (!(button instanceof HTMLElement)) return;
  const { start = "", game = "" } = button.dataset;
  attempt(button, async () => WAYS[start](game));
});
