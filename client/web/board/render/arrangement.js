/**
 * Which pile goes where, for a game and the shape of its box. Lengths are in card widths.
 * It does not depend on the cards, so the piles stay where the player expects them.
 */

import { hasPile, pileOf, pilesOf } from "../../rules/piles.js";

/** @import { Game, Role } from "../../rules/piles.js" */

/**
 * @typedef {object} Place Where a pile outside the tableau lies.
 * @property {number} column
 * @property {number} y
 * @property {"across" | "down"} [fan]
 *
 * @typedef {object} Arrangement
 * @property {number} columns Across the whole table.
 * @property {number} height What the tallest pile needs; in two rows, what two tall ones do.
 * @property {{column: number, y: number, perRow: number, rows: number}} tableau
 * @property {Record<string, Place>} places
 */

export const CARD_HEIGHT = 1.4;
/** The least of a covered card that shows. Face up, that is the strip with its rank and suit. */
export const TIGHT = { up: 0.33, down: 0.05 };
const LEAST_GAP = 0.07;
export const ROW_GAP = 0.2;

const ROW = CARD_HEIGHT + ROW_GAP;
const AISLE = 0.2;
/** The familiar arrangement gives way only to one with clearly larger cards. */
const CLEARLY_LARGER = 1.08;

/** @param {Game} game @param {{width: number, height: number}} box */
export function arrange(game, box) {
  const candidates = [above(game, 1), beside(game)];
  if (pilesOf(game, "tableau").length > 8) candidates.push(above(game, 2));
  return candidates.reduce((best, next) =>
    widestCard(next, box) > widestCard(best, box) * CLEARLY_LARGER ? next : best,
  );
}

/** @param {{columns: number, height: number}} needs @param {{width: number, height: number}} box */
export const widestCard = ({ columns, height }, box) =>
  Math.min(box.width / (columns * (1 + LEAST_GAP) + LEAST_GAP), box.height / height);

/** Whether a pile is spread so that each of its cards shows. @param {Game} game @param {string} name */
export const isFanned = (game, name) => ["tableau", "reserve"].includes(pileOf(game, name).role);

/** Foundations and stock above the tableau. @param {Game} game @param {number} rows @returns {Arrangement} */
function above(game, rows) {
  const columns = Math.ceil(pilesOf(game, "tableau").length / rows);
  const first = hasPile(game, "stock") ? 0 : (columns - pilesOf(game, "foundation").length) / 2;
  const places = placeByRole(game, {
    foundation: (index) => ({ column: first + index, y: 0 }),
    reserve: () => ({ column: columns - 1, y: ROW + ROW_GAP / 2, fan: "across" }),
    stock: () => ({ column: columns - 1, y: 0 }),
    waste: () => ({ column: columns - 2, y: 0 }),
  });
  const y = hasPile(game, "reserve") ? 2 * ROW + ROW_GAP : ROW;
  const pile = rows === 1 ? tallestPile(game) : CARD_HEIGHT + 6 * TIGHT.up;
  const height = y + rows * (pile + ROW_GAP);
  return { columns, height, places, tableau: { column: 0, y, perRow: columns, rows } };
}

/** Foundations on one side of the tableau, stock on the other. @param {Game} game @returns {Arrangement} */
function beside(game) {
  const perRow = pilesOf(game, "tableau").length;
  const hasReserve = hasPile(game, "reserve");
  const columns = 1 + AISLE + perRow + (hasPile(game, "stock") ? AISLE + (hasReserve ? 2 : 1) : 0);
  const step = CARD_HEIGHT + LEAST_GAP;
  const places = placeByRole(game, {
    foundation: (index) => ({ column: 0, y: index * step }),
    reserve: () => ({ column: columns - 1.5, y: ROW + ROW_GAP, fan: "down" }),
    stock: () => ({ column: columns - 1, y: 0 }),
    // Where it can, it lies below the stock. In line with the tableau it looks like one of its piles.
    waste: () => (hasReserve ? { column: columns - 2, y: 0 } : { column: columns - 1, y: step }),
  });
  const height = Math.max(pilesOf(game, "foundation").length * step, tallestPile(game)) + ROW_GAP;
  return { columns, height, places, tableau: { column: 1 + AISLE, y: 0, perRow, rows: 1 } };
}

/** The place of each pile outside the tableau.
 * @param {Game} game @param {Record<Exclude<Role, "tableau">, (index: number) => Place>} placeOf */
const placeByRole = (game, placeOf) =>
  Object.fromEntries(
    pilesOf(game).flatMap(({ name, role, index }) =>
      role === "tableau" ? [] : [[name, placeOf[role](index)]],
    ),
  );

/** The deepest deal, with a run from King to Ace on its last card. @param {Game} game */
function tallestPile(game) {
  const depths = pilesOf(game, "tableau").map(({ faces }) =>
    [...faces.slice(0, -1)].reduce((sum, face) => sum + (face === "d" ? TIGHT.down : TIGHT.up), 0),
  );
  return Math.max(...depths) + 12 * TIGHT.up + CARD_HEIGHT;
}
