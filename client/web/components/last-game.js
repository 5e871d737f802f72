/** The game at which the player last had a seat. */

import { el } from "../lib/dom.js";
import { remember, remembered } from "../lib/storage.js";

/** @import { MenuEntry } from "./game-field.js" */

const KEY = "last-game";

/** @param {string} game */
export const noteGame = (game) => remember(KEY, game);

/** Undefined if the site does not offer it any more. @param {MenuEntry[]} menu */
export const lastGame = (menu) => menu.find(({ id }) => id === remembered(KEY, ""));

/** Its buttons are worked by `screens/start/index.js`. @param {MenuEntry} game */
export function lastGameStarters({ id, name }) {
  /** @param {string} action @param {string} label */
  const starter = (action, label) =>
    el(
      "button.button.small",
      {
        type: "button",
        "data-action": action,
        "data-game": id,
        "aria-label": `${label} again: ${name}`,
      },
      label,
    );
  return el(
    "span.last-game",
    el("span", el("small", "Last played"), " ", el("a.bold", { href: `/rules/${id}` }, name)),
    starter("race", "Race a friend"),
    starter("practice", "Practice"),
  );
}
