/** Small elements that several parts of a tournament's pages show. */

import { el } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { TournamentRace } from "../../net/tournament-view.js" */

/**
 * A button for a part that is redrawn. The page's `handleActions` has what it does.
 * @param {string} action @param {Child | Child[]} label @param {string} [style]
 * @param {Record<string, string | number | boolean>} [attributes]
 */
export const command = (action, label, style = "", attributes = {}) =>
  el(
    "button",
    { type: "button", class: `button ${style}`.trim(), "data-action": action, ...attributes },
    label,
  );

/** @param {string} text */
export const unseen = (text) => el("span.visually-hidden", text);

/** For a list that is cut short. @param {number} count */
export const andMore = (count) => (count > 0 ? `and ${count.toLocaleString("en")} more` : "");

/** To watch a race or replay it. @param {TournamentRace} race @param {string} which For a screen reader. */
export function raceLink({ id, status }, which, number = "") {
  const [style, label] = status === "open" ? ["primary", "Watch"] : ["", `Replay ${number}`.trim()];
  return el("a", { class: `button small ${style}`, href: `/r/${id}` }, label, unseen(` ${which}`));
}
