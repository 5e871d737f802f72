/** Follows cards from one position to the next as a watcher would, since twins are written alike. */

import { HIDDEN } from "./cards.js";
import { isFoundation, namesOf, STOCK, WASTE } from "./piles.js";

/** @import { Card } from "./cards.js" */
/** @import { Board, Place, Table } from "./table.js" */

/** @typedef {Place & {card: Card}} Sighting A card, and where it was last seen. */

/**
 * The cards that have come back from a foundation and not gone home again, where they lie now.
 * @param {Sighting[]} earlier The answer for `before`. @param {Table} before @param {Table} after
 */
export function broughtBack(earlier, before, after) {
  const left = namesOf(before.game, "foundation").flatMap((pile) =>
    sightings(before.piles, pile).slice(after.piles[pile].length),
  );
  return [...earlier, ...left]
    .map((sighting) => follow(sighting, before.piles, after.piles))
    .filter(({ pile }) => !isFoundation(after.game, pile));
}

/**
 * The stock after one move or undo, bottom first, with the cards named that were seen to go into it.
 * @param {Card[]} stock The answer for `before`. @param {Board} before @param {Board} after
 */
export const recallStock = (stock, before, after) =>
  [...stock, ...before[WASTE].slice(after[WASTE].length).reverse()].slice(0, after[STOCK].length);

/** A card that has gone face down keeps its last place until it shows again.
 * @param {Sighting} sighting @param {Board} before @param {Board} after */
function follow(sighting, before, after) {
  if (after[sighting.pile][sighting.index] === sighting.card) return sighting;
  const arrivals = Object.keys(after)
    .flatMap((pile) => sightings(after, pile))
    .filter(({ pile, index, card }) => card === sighting.card && before[pile][index] !== card);
  // The move may also have turned up its twin.
  const moved = arrivals.find(({ pile, index }) => before[pile][index] !== HIDDEN);
  return moved ?? arrivals[0] ?? sighting;
}

/** @param {Board} board @param {string} pile @returns {Sighting[]} */
const sightings = (board, pile) => board[pile].map((card, index) => ({ pile, index, card }));
