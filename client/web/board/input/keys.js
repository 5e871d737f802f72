/** The key of each pile. */

import { RESERVE, STOCK, tableauOf, WASTE } from "../../rules/table.js";

/** @import { Game } from "../../rules/table.js" */

/** The digits, and then the letters beneath them. A game that needs the letters has no waste. */
const TABLEAU_KEYS = "1234567890QWE";

/** @param {Game} game @returns {Record<string, string>} From pile to key. */
export const pileKeys = (game) => ({
  ...Object.fromEntries(tableauOf(game).map((pile, index) => [pile, TABLEAU_KEYS[index]])),
  ...(game.rules.reserve && { [RESERVE]: "R" }),
  ...(game.rules.stock_passes !== 0 && { [STOCK]: "D", [WASTE]: "W" }),
});

/**
 * A digit by its place, since Shift and some layouts change what it types. A letter by what it
 * types, or by its place on a keyboard that has no Latin letters.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code }) {
  if (code.startsWith("Digit")) return code.slice(-1);
  if (code.startsWith("Key") && !/^[ -~]$/.test(key)) return code.slice(-1);
  return key.length === 1 ? key.toUpperCase() : key;
}
