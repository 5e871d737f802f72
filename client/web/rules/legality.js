/** Which moves the rules allow. A test holds this to the server's answers in every game. */

import { HIDDEN, isRed, KING, rank } from "./cards.js";
import { DRAW } from "./moves.js";
import { foundationOf, hasStock, isFoundation, isTableau, STOCK, WASTE } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Rules, Table } from "./table.js" */

/** Whether `card` may lie on `below` in the tableau.
 * @param {Rules} rules @param {Card} card @param {Card} below */
export const buildsOn = (rules, card, below) =>
  below !== HIDDEN &&
  rank(below) === rank(card) + 1 &&
  (rules.builds === "any_suit" || isRed(card) !== isRed(below));

/** @param {Table} table @param {Card} card */
export const goesHome = (table, card) => table.piles[foundationOf(card)].length === rank(card) - 1;

/** @param {Table} table */
export function canDraw({ game, piles, redeals }) {
  if (!hasStock(game)) return false;
  const passes = game.rules.stock_passes;
  const passLeft = passes === null || redeals + 1 < passes;
  return piles[STOCK].length > 0 || (piles[WASTE].length > 0 && passLeft);
}

/** How many cards may be lifted together from a pile. @param {Table} table @param {string} source */
export function movable({ game: { rules }, piles }, source) {
  const pile = piles[source];
  const top = pile.length - 1;
  if (top < 0 || pile[top] === HIDDEN || (isFoundation(source) && !rules.take_back)) return 0;
  let count = 1;
  if (isTableau(source) && rules.runs_move) {
    while (count <= top && buildsOn(rules, pile[top - count + 1], pile[top - count])) count += 1;
  }
  return count;
}

/** Whether a tableau pile takes a run of `count` cards that `card` heads.
 * @param {Table} table @param {string} target @param {Card} card @param {number} count */
export function accepts({ game: { rules }, piles }, target, card, count) {
  const pile = piles[target];
  if (pile.length) return buildsOn(rules, card, pile[pile.length - 1]);
  if (rules.empty_pile === "king") return rank(card) === KING;
  return rules.empty_pile === "single_card" && count === 1;
}

/** Every legal move of a pile's top `count` cards.
 * @param {Table} table @param {string} source @param {number} count @returns {Move[]} */
export function movesOf(table, source, count) {
  if (count < 1 || count > movable(table, source)) return [];
  const pile = table.piles[source];
  const card = pile[pile.length - count];
  const targets = Object.keys(table.piles).filter(
    (target) => isTableau(target) && target !== source && accepts(table, target, card, count),
  );
  if (count === 1 && !isFoundation(source) && goesHome(table, card)) {
    targets.unshift(foundationOf(card));
  }
  return targets.map((target) => ({ source, target, count }));
}

/** @param {Table} table @returns {Move[]} */
export function legalMoves(table) {
  const moves = canDraw(table) ? [DRAW] : [];
  for (const source of Object.keys(table.piles)) {
    for (let count = movable(table, source); count > 0; count -= 1) {
      moves.push(...movesOf(table, source, count));
    }
  }
  return moves;
}

/** @param {Table} table @param {Move} move */
export const isLegal = (table, { source, target, count }) =>
  source === STOCK
    ? canDraw(table)
    : movesOf(table, source, count).some((move) => move.target === target);
