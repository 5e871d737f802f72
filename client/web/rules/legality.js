/** Which moves the rules allow. A test holds this to the server's answers in every game. */

import { ACE, HIDDEN, isRed, KING, rank } from "./cards.js";
import { DRAW } from "./moves.js";
import { hasPile, pileOf, pilesOf, STOCK, WASTE } from "./piles.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Pile } from "./piles.js" */
/** @import { Table } from "./table.js" */

/** Whether a pile takes a face-up card when `top` is its top card, or when it has none.
 * @param {Pile} pile @param {Card} card @param {Card | undefined} top */
export function takes(pile, card, top) {
  if (top === HIDDEN || (pile.suit && pile.suit !== card[1])) return false;
  if (!top) return starts(pile, card);
  switch (pile.takes) {
    case "nothing":
      return false;
    case "up_in_suit":
      return card[1] === top[1] && rank(card) === rank(top) + 1;
    case "down_alternating":
      return isRed(card) !== isRed(top) && rank(card) === rank(top) - 1;
    case "down_any_suit":
      return rank(card) === rank(top) - 1;
  }
}

/** @param {Pile} pile @param {Card} card */
const starts = ({ empty_takes }, card) =>
  empty_takes === "single_card" ||
  (empty_takes === "king" && rank(card) === KING) ||
  (empty_takes === "ace" && rank(card) === ACE);

/** The first foundation that takes the card. @param {Table} table @param {Card} card */
export const foundationFor = ({ game, piles }, card) =>
  pilesOf(game, "foundation").find((pile) => takes(pile, card, piles[pile.name].at(-1)))?.name;

/** @param {Table} table */
export function canDraw({ game, piles, redeals }) {
  if (!hasPile(game, "stock")) return false;
  const { passes } = pileOf(game, STOCK);
  const passLeft = passes === null || redeals + 1 < passes;
  return piles[STOCK].length > 0 || (piles[WASTE].length > 0 && passLeft);
}

/** How many cards may be lifted together from a pile. @param {Table} table @param {string} source */
export function movable({ game, piles }, source) {
  const [pile, cards] = [pileOf(game, source), piles[source]];
  const top = cards.length - 1;
  if (top < 0 || cards[top] === HIDDEN || pile.gives === "nothing") return 0;
  let count = 1;
  if (pile.gives === "run") {
    while (count <= top && takes(pile, cards[top - count + 1], cards[top - count])) count += 1;
  }
  return count;
}

/** Every legal move of a pile's top `count` cards.
 * @param {Table} table @param {string} source @param {number} count @returns {Move[]} */
export function movesOf(table, source, count) {
  if (count < 1 || count > movable(table, source)) return [];
  const { game, piles } = table;
  const from = pileOf(game, source);
  const card = piles[source][piles[source].length - count];
  return pilesOf(game)
    .filter((to) => {
      const top = piles[to.name].at(-1);
      return takes(to, card, top) && connects(from, to) && (count === 1 || takesRun(to, top));
    })
    .map(({ name }) => ({ source, target: name, count }));
}

/** Only in the tableau do cards move between piles of one role. @param {Pile} from @param {Pile} to */
const connects = (from, to) => from.role !== to.role || (to.role === "tableau" && from !== to);

/** A run goes only to a pile that runs can leave, and not into a space for a single card.
 * @param {Pile} pile @param {Card | undefined} top */
const takesRun = (pile, top) =>
  pile.gives === "run" && (top !== undefined || pile.empty_takes !== "single_card");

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
