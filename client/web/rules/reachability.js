/**
 * A quick test for a dead end. It pretends that a place, once it has been free, stays free for every
 * card. That only makes the game easier, so what cannot be reached this way cannot be reached.
 */

import { HIDDEN } from "./cards.js";
import { follows, foundationFor, starts } from "./legality.js";
import { hasPile, pilesOf } from "./piles.js";

/** @import { Card } from "./cards.js" */
/** @import { Table } from "./table.js" */

/** An object for each card, since twins are written alike. @typedef {{card: Card}} Piece */

/** False proves that no card can be turned up, and none brought home anew. @param {Table} table */
export function mayProgress(table) {
  const [column] = pilesOf(table.game, "tableau");
  // Cells and refills open ways that are not followed here.
  if (hasPile(table.game, "cell") || column.refills) return true;
  const sources = pilesOf(table.game)
    .filter(({ gives }) => gives !== "nothing")
    .map((pile) => ({ pile, pieces: table.piles[pile.name].map((card) => ({ card })) }));
  const tableau = sources.flatMap(({ pile, pieces }) => (pile.role === "tableau" ? [pieces] : []));
  /** The cards that could be built on. */
  const free = new Set(tableau.flatMap((pieces) => pieces.slice(-1)));
  /** @type {Set<Piece>} The cards that could leave the place where they lie now. */
  const loose = new Set();

  /** @param {Card} card @param {Piece | undefined} lyingOn */
  const hasPlace = (card, lyingOn) =>
    [...free].some((other) => other !== lyingOn && follows(column, card, other.card)) ||
    (starts(table, column, card) &&
      tableau.some((pieces) => !pieces.length || loose.has(pieces[0])));

  for (let known = -1; known < free.size + loose.size; ) {
    known = free.size + loose.size;
    for (const { pile, pieces } of sources) {
      const inTableau = pile.role === "tableau";
      for (let index = pieces.length - 1; index >= 0; index -= 1) {
        const [piece, cover] = [pieces[index], pieces[index + 1]];
        const { card } = piece;
        if (!cover || loose.has(cover)) {
          if (card === HIDDEN) return true;
          if (pile.role !== "foundation" && foundationFor(table, card)) return true;
          if (inTableau || loose.has(piece)) free.add(piece);
        } else if (pile.gives === "top" || !follows(pile, cover.card, card)) break;
        if (hasPlace(card, inTableau ? pieces[index - 1] : undefined)) loose.add(piece);
      }
    }
  }
  return false;
}
