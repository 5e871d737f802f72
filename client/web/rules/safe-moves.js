/** Which card may go home without being asked. */

import { isRed, rank } from "./cards.js";
import { namesOf, pilesOf } from "./piles.js";
import { homeMoves } from "./playing.js";

/** @import { Card } from "./cards.js" */
/** @import { Table } from "./table.js" */

/** A move home that will never need taking back. @param {Table} table @param {Card[]} kept Cards to leave alone. */
export const safeMove = (table, kept) =>
  homeMoves(table).find(({ source }) => {
    const [card] = table.piles[source].slice(-1);
    return !kept.includes(card) && isSafe(table, card);
  });

/** The cards that were home before, and are not now. @param {Table} before @param {Table} after */
export const broughtBack = (before, after) =>
  namesOf(before.game, "foundation").flatMap((pile) =>
    before.piles[pile].slice(after.piles[pile].length),
  );

/**
 * Whatever could lie on the card can go home instead, and so can whatever could lie on that.
 * @param {Table} table @param {Card} card
 */
function isSafe({ game, piles }, card) {
  const [{ takes }] = pilesOf(game, "tableau");
  return pilesOf(game, "foundation").every(({ name, suit }) => {
    const liesOnIt = takes === "down_any_suit" || isRed(`A${suit}`) !== isRed(card);
    return rank(card) <= piles[name].length + (liesOnIt ? 2 : 3);
  });
}
