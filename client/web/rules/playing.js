/** What a move does to a table. */

import { HIDDEN, RANKS } from "./cards.js";
import { foundationFor } from "./legality.js";
import { drawSize, pileOf, pilesOf, RESERVE, STOCK, WASTE } from "./piles.js";
import { baseRank, isWon, tableOf } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Place, Table } from "./table.js" */

/**
 * The table after a legal move. A card that it turns up stays `##` unless `revealed` names it.
 * @param {Table} table @param {Move} move @param {Card[]} [revealed] @returns {Table}
 */
export function apply(table, move, revealed = []) {
  const { source, target, count } = move;
  if (source === STOCK) return draw(table, revealed);
  const piles = { ...table.piles };
  piles[target] = [...piles[target], ...piles[source].slice(-count)];
  if (refills(table, move)) {
    piles[source] = piles[RESERVE].slice(-1);
    piles[RESERVE] = withTop(piles[RESERVE].slice(0, -1), revealed);
  } else {
    piles[source] = withTop(piles[source].slice(0, -count), revealed);
  }
  return { ...table, piles };
}

/** Where the cards lie that a legal move turns up, in the order in which it does.
 * @param {Table} table @param {Move} move @returns {Place[]} */
export function turnedUp(table, move) {
  const { game, piles } = table;
  if (move.source === STOCK) {
    const stock = piles[STOCK].map((_, index) => ({ pile: STOCK, index }));
    return stock.slice(-drawSize(game)).reverse();
  }
  const [pile, taken] = refills(table, move) ? [RESERVE, 1] : [move.source, move.count];
  const index = piles[pile].length - taken - 1;
  return piles[pile][index] === HIDDEN ? [{ pile, index }] : [];
}

/** Whether a legal move shows a hidden card. @param {Table} table @param {Move} move */
export const reveals = (table, move) => turnedUp(table, move).length > 0;

/** The legal moves to a foundation, in the server's order: between twins it decides a finish.
 * @param {Table} table @returns {Move[]} */
export const homeMoves = (table) =>
  pilesOf(table.game).flatMap(({ name: source, role }) => {
    const card = table.piles[source].at(-1) ?? HIDDEN;
    if (card === HIDDEN || role === "foundation") return [];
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

/** The table with every card home. @param {Table} table */
export function wonTable(table) {
  const first = baseRank(table) - 1;
  const ranks = [...RANKS.slice(first), ...RANKS.slice(0, first)];
  /** @param {string} suit */
  const cardsOf = (suit) => (suit ? ranks.map((rank) => rank + suit) : []);
  const piles = pilesOf(table.game).map(({ name, suit }) => [name, cardsOf(suit)]);
  return tableOf(table.game, Object.fromEntries(piles), table.redeals);
}

/** Whether a legal move leaves a space that the reserve fills. @param {Table} table @param {Move} move */
const refills = ({ game, piles }, { source, count }) =>
  pileOf(game, source).refills && count === piles[source].length && piles[RESERVE].length > 0;

/** @param {Card[]} cards @param {Card[]} revealed */
const withTop = (cards, revealed) =>
  revealed.length ? [...cards.slice(0, -1), ...revealed] : cards;

/** @param {Table} table @param {Card[]} revealed @returns {Table} */
function draw(table, revealed) {
  const { [STOCK]: stock, [WASTE]: waste } = table.piles;
  if (stock.length) {
    const size = drawSize(table.game);
    const grown = [...waste, ...(revealed.length ? revealed : stock.slice(-size))];
    return { ...table, piles: { ...table.piles, [STOCK]: stock.slice(0, -size), [WASTE]: grown } };
  }
  const piles = { ...table.piles, [STOCK]: waste.map(() => HIDDEN), [WASTE]: [] };
  return { ...table, piles, redeals: table.redeals + 1 };
}
