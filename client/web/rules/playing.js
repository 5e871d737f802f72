/** What a move does to a table. */

import { HIDDEN, RANKS } from "./cards.js";
import { foundationFor } from "./legality.js";
import { isFoundation, pilesOf, STOCK, WASTE } from "./piles.js";
import { isWon, tableOf } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Game } from "./piles.js" */
/** @import { Table } from "./table.js" */

/**
 * The table after a legal move. A card that it turns up stays `##` unless `revealed` names it.
 * @param {Table} table @param {Move} move @param {Card[]} [revealed] @returns {Table}
 */
export function apply(table, { source, target, count }, revealed = []) {
  const { piles } = table;
  if (source === STOCK) return draw(table, revealed[0] ?? HIDDEN);
  const left = piles[source].slice(0, -count);
  if (revealed.length) left[left.length - 1] = revealed[0];
  const grown = [...piles[target], ...piles[source].slice(-count)];
  return { ...table, piles: { ...piles, [source]: left, [target]: grown } };
}

/** Whether a legal move shows a hidden card. @param {Table} table @param {Move} move */
export const reveals = ({ piles }, { source, count }) =>
  piles[source].at(source === STOCK ? -1 : -count - 1) === HIDDEN;

/** The legal moves to a foundation. @param {Table} table @returns {Move[]} */
export const homeMoves = (table) =>
  Object.entries(table.piles).flatMap(([source, pile]) => {
    const card = pile.at(-1) ?? HIDDEN;
    if (card === HIDDEN || isFoundation(table.game, source)) return [];
    const target = foundationFor(table, card);
    return target ? [{ source, target, count: 1 }] : [];
  });

/** Whether no card is hidden, and foundation moves alone win. @param {Table} table */
export function canFinish(table) {
  if (Object.values(table.piles).some((pile) => pile.includes(HIDDEN))) return false;
  let rest = table;
  for (let [move] = homeMoves(rest); move; [move] = homeMoves(rest)) rest = apply(rest, move);
  return isWon(rest);
}

/** The table with every card home. @param {Game} game @param {number} [redeals] */
export function wonTable(game, redeals) {
  /** @param {string} suit */
  const cardsOf = (suit) => (suit ? [...RANKS].map((rank) => rank + suit) : []);
  const piles = pilesOf(game).map(({ name, suit }) => [name, cardsOf(suit)]);
  return tableOf(game, Object.fromEntries(piles), redeals);
}

/** @param {Table} table @param {Card} card @returns {Table} */
function draw(table, card) {
  const { [STOCK]: stock, [WASTE]: waste } = table.piles;
  if (stock.length) {
    const piles = { ...table.piles, [STOCK]: stock.slice(0, -1), [WASTE]: [...waste, card] };
    return { ...table, piles };
  }
  const piles = { ...table.piles, [STOCK]: waste.map(() => HIDDEN), [WASTE]: [] };
  return { ...table, piles, redeals: table.redeals + 1 };
}
