/**
 * Which pile goes where, for a game and the shape of its box. Lengths are in card widths.
 * It does not depend on the cards, so the piles stay where the player expects them.
 */

import { SUITS } from "../../rules/cards.js";
import { drawSize, hasPile, packs, pileOf, pilesOf, RESERVE } from "../../rules/piles.js";

/** @import { Game, Role } from "../../rules/piles.js" */

/**
 * @typedef {object} Place Where a pile outside the tableau lies.
 * @property {number} column In a fan across, that of the last card.
 * @property {number} y
 * @property {"across" | "down"} [fan]
 * @property {number} [reach] How far a fan across begins before its column.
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
/** The same for a fan across, which must show the width of a rank and a suit. */
export const ACROSS = { up: 0.68, down: 0.17 };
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

/** How many of a pile's top cards show. A waste shows as many as a draw turns.
 * @param {Game} game @param {string} name */
export function cardsShowing(game, name) {
  if (isFanned(game, name)) return Infinity;
  return pileOf(game, name).role === "waste" ? drawSize(game) : 1;
}

/** Cells, foundations and stock above the tableau, with a row of foundations for each pack.
 * @param {Game} game @param {number} rows @returns {Arrangement} */
function above(game, rows) {
  const perRow = Math.ceil(pilesOf(game, "tableau").length / rows);
  const cells = hasPile(game, "cell") ? pilesOf(game, "cell").length + AISLE : 0;
  const reach = { waste: wasteReach(game), reserve: depthOf(reserveFaces(game), ACROSS) };
  const talon = hasPile(game, "stock") ? 2 + reach.waste : 0;
  const reserve = hasPile(game, "reserve") ? 1 + reach.reserve / (1 + LEAST_GAP) : 0;
  const columns = Math.max(perRow, cells + SUITS.length + talon, reserve);
  const first = talon ? 0 : (columns - cells - SUITS.length) / 2;
  const top = packs(game) * ROW;
  const places = placeByRole(game, {
    cell: (index) => ({ column: first + index, y: 0 }),
    foundation: (index) => ({ column: first + cells + suitOf(index), y: packOf(index) * ROW }),
    reserve: () => ({
      column: columns - 1,
      y: top + ROW_GAP / 2,
      fan: "across",
      reach: reach.reserve,
    }),
    stock: () => ({ column: columns - 1, y: top - ROW }),
    waste: () => ({ column: columns - 2, y: top - ROW, fan: "across", reach: reach.waste }),
  });
  const reserveBeside = reserve > 0 && perRow + AISLE + reserve <= columns;
  const y = reserve && !reserveBeside ? top + ROW + ROW_GAP : top;
  const pile = rows === 1 ? tallestPile(game) : CARD_HEIGHT + 6 * TIGHT.up;
  const height = y + rows * (pile + ROW_GAP);
  const column = reserveBeside ? 0 : (columns - perRow) / 2;
  return { columns, height, places, tableau: { column, y, perRow, rows } };
}

/** Foundations on one side of the tableau, with a column for each pack; stock or cells on the other.
 * @param {Game} game @returns {Arrangement} */
function beside(game) {
  const perRow = pilesOf(game, "tableau").length;
  const [hasReserve, hasCells] = [hasPile(game, "reserve"), hasPile(game, "cell")];
  const reach = wasteReach(game);
  const talon = hasPile(game, "stock") ? AISLE + (hasReserve ? 2 + reach : 1) : 0;
  const columns = packs(game) + AISLE + perRow + talon + (hasCells ? AISLE + 1 : 0);
  const step = CARD_HEIGHT + LEAST_GAP;
  // Players expect cells on the left.
  const home = hasCells ? columns - packs(game) : 0;
  const places = placeByRole(game, {
    cell: (index) => ({ column: 0, y: index * step }),
    foundation: (index) => ({ column: home + packOf(index), y: suitOf(index) * step }),
    reserve: () => ({ column: columns - 1.5, y: ROW + ROW_GAP, fan: "down" }),
    stock: () => ({ column: columns - 1, y: 0 }),
    // Where it can, it lies below the stock. In line with the tableau it looks like one of its piles.
    waste: () =>
      hasReserve
        ? { column: columns - 2, y: 0, fan: "across", reach }
        : { column: columns - 1, y: step, fan: "down" },
  });
  const reserve = ROW + ROW_GAP + depthOf(reserveFaces(game), TIGHT) + CARD_HEIGHT;
  const height = Math.max(SUITS.length * step, tallestPile(game), reserve) + ROW_GAP;
  const column = (hasCells ? 1 : packs(game)) + AISLE;
  return { columns, height, places, tableau: { column, y: 0, perRow, rows: 1 } };
}

/** @param {number} index A foundation's. */
const suitOf = (index) => index % SUITS.length;
/** @param {number} index A foundation's. */
const packOf = (index) => Math.floor(index / SUITS.length);

/** @param {Game} game */
const wasteReach = (game) => Math.max(0, drawSize(game) - 1) * ACROSS.up;
/** @param {Game} game */
const reserveFaces = (game) => pileOf(game, RESERVE)?.faces ?? "";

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
  const depths = pilesOf(game, "tableau").map(({ faces }) => depthOf(faces, TIGHT));
  return Math.max(...depths) + 12 * TIGHT.up + CARD_HEIGHT;
}

/** How far the last card of a deal lies from its first. @param {string} faces @param {typeof TIGHT} steps */
const depthOf = (faces, { up, down }) =>
  [...faces.slice(0, -1)].reduce((sum, face) => sum + (face === "d" ? down : up), 0);
