/**
 * A quick test for a dead end. It pretends that a place, once it has been free, stays free for every
 * card. That only makes the game easier, so what cannot be reached this way cannot be reached.
 */

import { HIDDEN } from "./cards.js";
import { foundationFor, takes } from "./legality.js";
import { namesOf, pilesOf } from "./piles.js";

/** @import { Card } from "./cards.js" */
/** @import { Table } from "./table.js" */

/** False proves that no card can be turned up, and none brought home anew. @param {Table} table */
export function mayProgress(table) {
  const sources = pilesOf(table.game).filter(({ gives }) => gives !== "nothing");
  const [column] = pilesOf(table.game, "tableau");
  const tableau = namesOf(table.game, "tableau").map((name) => table.piles[name]);
  /** The cards that could be built on. */
  const free = new Set(tableau.flatMap((cards) => cards.slice(-1)));
  /** @type {Set<Card>} The cards that could leave the place where they lie now. */
  const loose = new Set();

  /** @param {Card} card @param {Card | undefined} lyingOn */
  const hasPlace = (card, lyingOn) =>
    [...free].some((other) => other !== lyingOn && takes(column, card, other)) ||
    (takes(column, card, undefined) &&
      tableau.some((cards) => !cards.length || loose.has(cards[0])));

  for (let known = -1; known < free.size + loose.size; ) {
    known = free.size + loose.size;
    for (const pile of sources) {
      const [cards, inTableau] = [table.piles[pile.name], pile.role === "tableau"];
      for (let index = cards.length - 1; index >= 0; index -= 1) {
        const [card, cover] = [cards[index], cards[index + 1]];
        if (!cover || loose.has(cover)) {
          if (card === HIDDEN || foundationFor(table, card)) return true;
          if (inTableau || loose.has(card)) free.add(card);
        } else if (!(pile.gives === "run" && takes(pile, cover, card))) break;
        if (hasPlace(card, inTableau ? cards[index - 1] : undefined)) loose.add(card);
      }
    }
  }
  return false;
}
