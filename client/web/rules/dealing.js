/** A table whose face-down cards are known, as they are once a race is over. Pure. */

import { ACE, HIDDEN, KING, rank } from "./cards.js";
import { apply, reveals } from "./playing.js";
import {
  foundationOf,
  hasStock,
  pilesOf,
  RESERVE,
  STOCK,
  tableauOf,
  tableOf,
  WASTE,
} from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Board, Game, Table } from "./table.js" */

/**
 * A face-down card never moves, except when the waste is turned over. So `dealt`, which names the
 * card that lay at each place, is shared by all the positions of a pass.
 * @typedef {{table: Table, dealt: Board}} Known
 */

/** @param {Game} game @param {Card[]} deck @returns {Known} */
export function deal(game, deck) {
  const { tableau, reserve, aces_home, kings_sink } = game.rules;
  /** @type {Board} */
  const dealt = Object.fromEntries(pilesOf(game).map((pile) => [pile, []]));
  const aces = deck.filter((card) => aces_home && rank(card) === ACE);
  const undealt = deck.filter((card) => !aces.includes(card));
  const columns = tableauOf(game).map((pile) => dealt[pile]);

  for (const ace of aces) dealt[foundationOf(ace)].push(ace);
  for (let row = 0; tableau.some((faces) => row < faces.length); row += 1) {
    columns.forEach((column, index) => {
      if (row < tableau[index].length) column.push(...undealt.splice(0, 1));
    });
  }
  if (kings_sink) {
    for (const column of columns) {
      column.sort((a, b) => Number(rank(b) === KING) - Number(rank(a) === KING));
    }
  }
  if (reserve) dealt[RESERVE] = undealt.splice(0, reserve.length);
  if (hasStock(game)) dealt[STOCK] = undealt.reverse();

  /** @type {Record<string, string>} */
  const faces = { [RESERVE]: reserve, [STOCK]: "d".repeat(undealt.length) };
  for (const [index, pile] of tableauOf(game).entries()) faces[pile] = tableau[index];
  const piles = mapCards(dealt, (card, pile, index) =>
    faces[pile]?.[index] === "d" ? HIDDEN : card,
  );
  return { table: tableOf(game, piles), dealt };
}

/** @param {Known} known @param {Move} move A legal one. @returns {Known} */
export function play({ table, dealt }, move) {
  const { source, count } = move;
  const height = table.piles[source].length;
  if (source === STOCK && !height) {
    return {
      table: apply(table, move),
      dealt: { ...dealt, [STOCK]: [...table.piles[WASTE]].reverse() },
    };
  }
  const uncovered = dealt[source][height - 1 - (source === STOCK ? 0 : count)];
  return { table: apply(table, move, reveals(table, move) ? [uncovered] : []), dealt };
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
