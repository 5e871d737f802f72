/** The key of each pile. */

import { pilesOf } from "../../rules/piles.js";

/** @import { Game, Role } from "../../rules/piles.js" */

/** The digits, and then the letters beneath them. A game that needs the letters has no waste. */
const TABLEAU_KEYS = "1234567890QWE";

/** @type {Partial<Record<Role, string>>} The keys of each role's piles, in order. A game with cells has no waste or reserve. */
const KEYS = { tableau: TABLEAU_KEYS, cell: "QWER", reserve: "R", stock: "D", waste: "W" };

/** @param {Game} game @returns {Record<string, string>} From pile to key. */
export const pileKeys = (game) =>
  Object.fromEntries(
    pilesOf(game).flatMap(({ name, role, index }) =>
      KEYS[role] ? [[name, KEYS[role][index]]] : [],
    ),
  );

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
