/** What every overlay has: a clock, the state of its connection, and a limited number of rows. */

import { find, setText } from "../../lib/dom.js";

/** @typedef {{rows: number, player: string | null}} Options `player` stays in view. */

/** A timer does the drawing, since streaming software may give a hidden source no animation frames. */
export const TICK_MS = 100;

/** @param {{time: string, note: string, hurry?: boolean}} reading */
export function showClock({ time, note, hurry = false }) {
  setText(find("[role=timer]"), time);
  setText(find("#note"), note);
  find(".overlay").classList.toggle("hurry", hurry);
}

/** Call it after the clock, whose note it may replace. @param {{connectionState: string, cause: string | null}} session */
export function showConnection({ connectionState, cause }) {
  if (connectionState === "lost") setText(find("#note"), "Reconnecting…");
  find("#cause").hidden = !cause;
  setText(find("#cause"), cause ?? "");
}

/**
 * The first `rows`, with the pinned one in the last if it is further down.
 * @template Row @param {Row[]} all @param {number} rows @param {(row: Row) => boolean} isPinned
 */
export function leading(all, rows, isPinned) {
  const trailing = all.slice(rows).find(isPinned);
  return trailing ? [...all.slice(0, rows - 1), trailing] : all.slice(0, rows);
}
