/** Which card may go home without being asked. */

import { isRed } from "./cards.js";
import { drawSize, pilesOf, WASTE } from "./piles.js";
import { homeMoves } from "./playing.js";

/** @import { Move } from "./moves.js" */
/** @import { Place, Table } from "./table.js" */

/** A move home that cannot lose a game that could be won.
 * @param {Table} table @param {Place[]} kept The places of cards to leave alone. */
export const safeMove = (table, kept) =>
  homeMoves(table).find((move) => {
    const top = table.piles[move.source].length - 1;
    const isKept = kept.some(({ pile, index }) => pile === move.source && index === top);
    return !isKept && isSafe(table, move);
  });

/**
 * Whatever could lie on the card can go home instead, and so can whatever could lie on that, and so
 * can its twin. So any winning line still wins, with those cards sent home where it would move them.
 * A space that this makes early is harmless: the card that fills it plays as it did from the reserve.
 * @param {Table} table @param {Move} move
 */
function isSafe({ game, piles }, { source, target }) {
  // Taking a card out of the waste changes which ones later draws of several put on top.
  if (source === WASTE && drawSize(game) > 1) return false;
  const [{ takes, wraps }] = pilesOf(game, "tableau");
  const [card] = piles[source].slice(-1);
  // Where piles wrap, the last card of a suit may lie on a first one, and cannot go home instead.
  const least = wraps ? 1 : 0;
  return pilesOf(game, "foundation").every(({ name, suit }) => {
    const liesOnIt = takes === "down_any_suit" || isRed(`A${suit}`) !== isRed(card);
    const mayLag = suit === card[1] ? 0 : liesOnIt ? 1 : 2;
    return piles[name].length >= Math.max(least, piles[target].length - mayLag);
  });
}
