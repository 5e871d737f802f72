/** The cards as their player knows them, and what they score. */

import { HIDDEN } from "./cards.js";
import { dealtFaceDown, deckSize, namesOf, pilesOf } from "./piles.js";

/** @import { Card } from "./cards.js" */
/** @import { Game } from "./piles.js" */

/** @typedef {Record<string, Card[]>} Board Each pile's cards, bottom first. */
/** @typedef {Readonly<{game: Game, piles: Board, redeals: number}>} Table */

export const UNDO_COST = 2;
export const POINTS_FOR_HOME = 10;
export const POINTS_FOR_TURNING = 5;

/** @type {(game: Game, piles: Board, redeals?: number) => Table} */
export const tableOf = (game, piles, redeals = 0) => ({ game, piles, redeals });

/** The cards on the foundations. @param {Table} table */
export const cardsAtHome = ({ game, piles }) =>
  namesOf(game, "foundation").flatMap((name) => piles[name]);

/** @param {Table} table */
export const cardsHome = (table) => cardsAtHome(table).length;

/** @param {Table} table */
export const isWon = (table) => cardsHome(table) === deckSize(table.game);

/** The score of the cards alone, with no time bonus and no cost of undos. @param {Table} table */
export function score(table) {
  const { game, piles } = table;
  const dealtHome = pilesOf(game).filter(({ name, deal }) => deal === "aces" && piles[name].length);
  // A pile's top card counts as turned even while the server has yet to say what it is.
  const covered = namesOf(game, "tableau").flatMap((name) => piles[name].slice(0, -1));
  const turned = dealtFaceDown(game) - covered.filter((card) => card === HIDDEN).length;
  return POINTS_FOR_HOME * (cardsHome(table) - dealtHome.length) + POINTS_FOR_TURNING * turned;
}
