/** Which card may go home without being asked. */

import { isRed, rank, SUITS } from "./cards.js";
import { homeMoves } from "./playing.js";
import { FOUNDATIONS, foundationOf } from "./table.js";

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
  FOUNDATIONS.flatMap((pile) => before.piles[pile].slice(after.piles[pile].length));

/**
 * Whatever could lie on the card can go home instead, and so can whatever could lie on that.
 * @param {Table} table @param {Card} card
 */
const isSafe = ({ game, piles }, card) =>
  [...SUITS].every((suit) => {
    const ace = `A${suit}`;
    const liesOnIt = game.rules.builds === "any_suit" || isRed(ace) !== isRed(card);
    return rank(card) <= piles[foundationOf(ace)].length + (liesOnIt ? 2 : 3);
  });
