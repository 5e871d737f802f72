/** Which moves the rules allow. A test holds this to the server's answers in every game. */

import { ACE, HIDDEN, isRed, KING, rank, rankAfter } from "./cards.js";
import { DRAW } from "./moves.js";
import { hasPile, pileOf, pilesOf, STOCK, WASTE } from "./piles.js";
import { baseRank } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Pile, Role } from "./piles.js" */
/** @import { Table } from "./table.js" */

const STARTING_RANKS = { ace: ACE, king: KING };

/** Whether a face-up card may lie on another in this pile.
 * @param {Pile} pile @param {Card} card @param {Card} below */
export function follows({ takes, wraps }, card, below) {
  if (below === HIDDEN || takes === "nothing") return false;
  const step = takes === "up_in_suit" ? 1 : -1;
  if (rank(card) !== (wraps ? rankAfter(rank(below), step) : rank(below) + step)) return false;
  if (takes === "up_in_suit") return card[1] === below[1];
  return takes === "down_any_suit" || isRed(card) !== isRed(below);
}

/** Whether a face-up card may go on a pile that is empty.
 * @param {Table} table @param {Pile} pile @param {Card} card */
export function starts(table, { empty_takes, suit }, card) {
  if (empty_takes === "nothing" || (suit && suit !== card[1])) return false;
  if (empty_takes === "single_card" || empty_takes === "any") return true;
  return rank(card) === (empty_takes === "base" ? baseRank(table) : STARTING_RANKS[empty_takes]);
}

/** Whether a face-up card may go on a pile as it stands.
 * @param {Table} table @param {Pile} pile @param {Card} card */
export function takes(table, pile, card) {
  const top = table.piles[pile.name].at(-1);
  return top ? follows(pile, card, top) : starts(table, pile, card);
}

/** The first foundation that takes the card. @param {Table} table @param {Card} card */
export const foundationFor = (table, card) =>
  pilesOf(table.game, "foundation").find((pile) => takes(table, pile, card))?.name;

/** @param {Table} table */
export function canDraw({ game, piles, redeals }) {
  if (!hasPile(game, "stock")) return false;
  const { passes } = pileOf(game, STOCK);
  const passLeft = passes === null || redeals + 1 < passes;
  return piles[STOCK].length > 0 || (piles[WASTE].length > 0 && passLeft);
}

/** Each number of cards that may be lifted together from a pile, the most first.
 * @param {Table} table @param {string} source @returns {number[]} */
export function liftable({ game, piles }, source) {
  const [pile, cards] = [pileOf(game, source), piles[source]];
  const top = cards.length - 1;
  if (top < 0 || cards[top] === HIDDEN || pile.gives === "nothing") return [];
  const counts = [1];
  if (pile.gives === "top") return counts;
  for (let head = top; head > 0 && follows(pile, cards[head], cards[head - 1]); head -= 1) {
    if (pile.gives === "run" || head === 1) counts.unshift(cards.length - head + 1);
  }
  return counts;
}

/** @param {Table} table @param {string} source @param {number} count */
export const canLift = (table, source, count) => liftable(table, source).includes(count);

/** The most cards that a pile takes in one move. @param {Table} table @param {Pile} target */
export function room({ game, piles }, target) {
  if (target.gives === "nothing" || target.gives === "top") return 1;
  if (target.empty_takes === "single_card" && !piles[target.name].length) return 1;
  if (!target.needs_room) return Infinity;
  /** @param {Role} role */
  const empty = (role) =>
    pilesOf(game, role).filter((pile) => pile !== target && !piles[pile.name].length).length;
  return (empty("cell") + 1) * 2 ** empty("tableau");
}

/** Every legal move of a pile's top `count` cards.
 * @param {Table} table @param {string} source @param {number} count @returns {Move[]} */
export function movesOf(table, source, count) {
  if (!canLift(table, source, count)) return [];
  const from = pileOf(table.game, source);
  const [card] = table.piles[source].slice(-count);
  return pilesOf(table.game)
    .filter((to) => connects(from, to) && takes(table, to, card) && count <= room(table, to))
    .map(({ name }) => ({ source, target: name, count }));
}

/** Only in the tableau do cards move between piles of one role. @param {Pile} from @param {Pile} to */
const connects = (from, to) => from.role !== to.role || (to.role === "tableau" && from !== to);

/** @param {Table} table @returns {Move[]} */
export function legalMoves(table) {
  const moves = canDraw(table) ? [DRAW] : [];
  for (const source of Object.keys(table.piles)) {
    for (const count of liftable(table, source)) moves.push(...movesOf(table, source, count));
  }
  return moves;
}

/** @param {Table} table @param {Move} move */
export const isLegal = (table, { source, target, count }) =>
  source === STOCK
    ? canDraw(table)
    : movesOf(table, source, count).some((move) => move.target === target);
