/** Works every `<button data-start="way" data-game="id">` on the page. */

import { quickMatch } from "../league/quick.js";
import { playDaily } from "../league/starting.js";
import { attempt } from "../lib/feedback.js";
import { chooseBot } from "./bots.js";
import { openCustomRace } from "./custom.js";
import { raceBot, startPractice, startRace } from "./races.js";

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
