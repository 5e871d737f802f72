/** Commands that the server has not acknowledged, kept for the next page that opens the race. */

import { remember, remembered } from "../lib/storage.js";

/** @import { Unconfirmed } from "./prediction.js" */

/** @typedef {Unconfirmed & {page: number, race: string, player: string}} Entry */

const KEY = "unsent";
const MOST_ENTRIES = 10;
/** Each page has an entry of its own, so that one tab never erases another's. */
const PAGE = Math.random();

/** @returns {Entry[]} */
const stored = () => remembered(KEY, []);

/** Replace this page's entry. @param {string} race @param {string} player @param {Unconfirmed} unconfirmed */
export function keepUnsent(race, player, unconfirmed) {
  const own = unconfirmed.commands.length ? [{ ...unconfirmed, page: PAGE, race, player }] : [];
  remember(KEY, [...own, ...stored().filter(({ page }) => page !== PAGE)].slice(0, MOST_ENTRIES));
}

/**
 * Take over what earlier pages left for this seat, the newest first.
 * @param {string} race @param {string} player @returns {Unconfirmed[]}
 */
export function takeUnsent(race, player) {
  const all = stored();
  const taken = all.filter((entry) => entry.race === race && entry.player === player);
  const others = all.filter((entry) => !taken.includes(entry));
  if (taken.length) remember(KEY, others);
  return taken;
}
