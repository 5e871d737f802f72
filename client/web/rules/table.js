/** A position as its player knows it. The rules come from the server, as data. */

import { HIDDEN, PACK_SIZE, suit } from "./cards.js";

/** @import { Card } from "./cards.js" */

/**
 * @typedef {object} Rules
 * @property {string[]} tableau Each pile from the bottom: `d` is dealt face down, `u` face up.
 * @property {"alternating" | "any_suit"} builds
 * @property {boolean} runs_move
 * @property {"nothing" | "king" | "single_card"} empty_pile
 * @property {boolean} aces_home
 * @property {boolean} kings_sink
 * @property {string} reserve
 * @property {number | null} stock_passes 0 for no stock, null for any number.
 * @property {boolean} take_back
 */
/** @typedef {{id: string, name: string, rules: Rules}} Game */
/** @typedef {Record<string, Card[]>} Board Each pile's cards, bottom first. */
/** @typedef {Readonly<{game: Game, piles: Board, redeals: number}>} Table */

export const FOUNDATIONS = ["f1", "f2", "f3", "f4"];
export const RESERVE = "r";
export const STOCK = "s";
export const WASTE = "w";

export const UNDO_COST = 2;
export const POINTS_FOR_HOME = 10;
export const POINTS_FOR_TURNING = 5;

/** @type {(game: Game, piles: Board, redeals?: number) => Table} */
export const tableOf = (game, piles, redeals = 0) => ({ game, piles, redeals });

/** @param {string} pile */
export const isTableau = (pile) => pile[0] === "t";

/** @param {string} pile */
export const isFoundation = (pile) => pile[0] === "f";

/** @param {Card} card */
export const foundationOf = (card) => FOUNDATIONS[suit(card)];

/** @param {Game} game */
export const tableauOf = (game) => game.rules.tableau.map((_, index) => `t${index + 1}`);

/** @param {Game} game */
export const hasStock = (game) => game.rules.stock_passes !== 0;

/** The name of every pile. @param {Game} game */
export const pilesOf = (game) => [
  ...tableauOf(game),
  ...FOUNDATIONS,
  ...(game.rules.reserve ? [RESERVE] : []),
  ...(hasStock(game) ? [STOCK, WASTE] : []),
];

/** @param {Table} table */
export const cardsHome = ({ piles }) => FOUNDATIONS.reduce((sum, f) => sum + piles[f].length, 0);

/** @param {Table} table */
export const isWon = (table) => cardsHome(table) === PACK_SIZE;

/** The score of the position alone, with no time bonus and no cost of undos. @param {Table} table */
export function score(table) {
  const { game, piles } = table;
  const dealtHome = game.rules.aces_home ? FOUNDATIONS.filter((f) => piles[f].length).length : 0;
  const dealtDown = game.rules.tableau.join("").replaceAll("u", "").length;
  // A pile's top card counts as turned even while the server has yet to say what it is.
  const covered = tableauOf(game).flatMap((pile) => piles[pile].slice(0, -1));
  const turned = dealtDown - covered.filter((card) => card === HIDDEN).length;
  return POINTS_FOR_HOME * (cardsHome(table) - dealtHome) + POINTS_FOR_TURNING * turned;
}
