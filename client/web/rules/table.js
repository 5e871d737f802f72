/** The cards as their player knows them, and what they score. */

import { ACE, HIDDEN, rank } from "./cards.js";
import { dealtFaceDown, deckSize, hasBase, namesOf, pilesOf } from "./piles.js";

/** @import { Card } from "./cards.js" */
/** @import { Game } from "./piles.js" */

/** @typedef {Record<string, Card[]>} Board Each pile's cards, bottom first. */
/** @typedef {{pile: string, index: number}} Place Where a card lies, counted from the bottom. */
/** @typedef {Readonly<{game: Game, piles: Board, redeals: number}>} Table */

export const UNDO_COST = 2;
export const POINTS_FOR_HOME = 10;
export const POINTS_FOR_TURNING = 5;

/** @type {(game: Game, piles: Board, redeals?: number) => Table} */
export const tableOf = (game, piles, redeals = 0) => ({ game, piles, redeals });

/** @param {Table} table */
export const cardsHome = ({ game, piles }) =>
  namesOf(game, "foundation").reduce((sum, name) => sum + piles[name].length, 0);

/** The rank that starts a foundation. @param {Pick<Table, "game" | "piles">} table */
export function baseRank({ game, piles }) {
  const started = pilesOf(game).find(({ name, deal }) => deal === "base" && piles[name].length);
  return started ? rank(piles[started.name][0]) : ACE;
}

/** @param {Table} table */
export const isWon = (table) => cardsHome(table) === deckSize(table.game);

/** The score of a won table. @param {Game} game */
export function fullScore(game) {
  const dealtHome =
    pilesOf(game).filter(({ deal }) => deal === "aces").length + Number(hasBase(game));
  return POINTS_FOR_HOME * (deckSize(game) - dealtHome) + POINTS_FOR_TURNING * dealtFaceDown(game);
}

/** The score of the cards alone, with no time bonus and no cost of undos. @param {Table} table */
export function score(table) {
  const { game, piles } = table;
  const aces = pilesOf(game).filter(({ name, deal }) => deal === "aces" && piles[name].length);
  const dealtHome = aces.length + Number(hasBase(game));
  // A pile's top card counts as turned even while the server has yet to say what it is.
  const covered = namesOf(game, "tableau").flatMap((name) => piles[name].slice(0, -1));
  const turned = dealtFaceDown(game) - covered.filter((card) => card === HIDDEN).length;
  return POINTS_FOR_HOME * (cardsHome(table) - dealtHome) + POINTS_FOR_TURNING * turned;
}
