/** A table whose face-down cards are known, as they are once a race is over. Pure. */

import { HIDDEN, KING, rank } from "./cards.js";
import { namesOf, pileOf, pilesOf, STOCK, WASTE } from "./piles.js";
import { apply, turnedUp } from "./playing.js";
import { tableOf } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Game } from "./piles.js" */
/** @import { Board, Table } from "./table.js" */

/**
 * A face-down card never moves, except when the waste is turned over. So `dealt`, which names the
 * card that lay at each place, is shared by all the tables of a pass.
 * @typedef {{table: Table, dealt: Board}} Known
 */

/** Any Aces or the base go home first. Then the piles of each role are dealt in order, row by row.
 * @param {Game} game @param {Card[]} deck @returns {Known} */
export function deal(game, deck) {
  const undealt = [...deck];
  /** @type {Board} */
  const dealt = Object.fromEntries(namesOf(game).map((name) => [name, []]));
  for (const { name, deal, suit } of pilesOf(game)) {
    if (deal === "aces") dealt[name] = undealt.splice(undealt.indexOf(`A${suit}`), 1);
    if (deal === "base" && suit === deck[0][1]) dealt[name] = undealt.splice(0, 1);
  }
  for (const { role } of game.spec.piles) {
    const piles = pilesOf(game, role);
    for (let row = 0; piles.some(({ faces }) => row < faces.length); row += 1) {
      for (const { name, faces } of piles) {
        if (row < faces.length) dealt[name].push(...undealt.splice(0, 1));
      }
    }
    for (const { name, deal, kings_sink } of piles) {
      if (deal === "rest") dealt[name] = undealt.splice(0).reverse();
      if (kings_sink)
        dealt[name].sort((a, b) => Number(rank(b) === KING) - Number(rank(a) === KING));
    }
  }
  const piles = mapCards(dealt, (card, name, index) => {
    const { deal, faces } = pileOf(game, name);
    return deal === "rest" || faces[index] === "d" ? HIDDEN : card;
  });
  return { table: tableOf(game, piles), dealt };
}

/** @param {Known} known @param {Move} move A legal one. @returns {Known} */
export function play({ table, dealt }, move) {
  if (move.source === STOCK && !table.piles[STOCK].length) {
    return {
      table: apply(table, move),
      dealt: { ...dealt, [STOCK]: [...table.piles[WASTE]].reverse() },
    };
  }
  const revealed = turnedUp(table, move).map(({ pile, index }) => dealt[pile][index]);
  return { table: apply(table, move, revealed), dealt };
}

/** The board with its face-down cards named too. @param {Known} known */
export const openBoard = ({ table, dealt }) =>
  mapCards(table.piles, (card, pile, index) => (card === HIDDEN ? dealt[pile][index] : card));

/** @type {(board: Board, change: (card: Card, pile: string, index: number) => Card) => Board} */
const mapCards = (board, change) =>
  Object.fromEntries(
    Object.entries(board).map(([pile, cards]) => [
      pile,
      cards.map((card, index) => change(card, pile, index)),
    ]),
  );
