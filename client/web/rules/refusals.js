/** Why the rules forbid a move, in a player's words: the same as the server's. */

import {
  ACE,
  cardName,
  HIDDEN,
  isRed,
  RANK_NAMES,
  RANKS,
  rank,
  rankAfter,
  suitName,
} from "./cards.js";
import { canLift, isLegal, room, takes } from "./legality.js";
import { hasPile, isFoundation, pileOf, STOCK, WASTE } from "./piles.js";
import { baseRank } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Table } from "./table.js" */

/** @type {Record<string, string>} */
const EMPTY_PILE_RULES = {
  nothing: "stays empty",
  ace: "takes only an Ace",
  king: "takes only a King",
  single_card: "takes a single card, not a run",
};

/** The reason, or null for a legal move. @param {Table} table @param {Move} move */
export function whyNot(table, move) {
  const { source, target, count } = move;
  if (isLegal(table, move)) return null;
  if (source === STOCK) return whyNoDraw(table);
  if (!canLift(table, source, count)) return whyNotLifted(table, source);
  const pile = table.piles[source];
  const card = pile[pile.length - count];
  const { role } = pileOf(table.game, target);
  if (role === "foundation") return whyNotHome(table, move, card);
  if (role === "cell") {
    const movesOn = pileOf(table.game, source).role === "cell" && !table.piles[target].length;
    return movesOn ? "No card goes from cell to cell." : "A cell holds one card.";
  }
  if (role !== "tableau") return `No card may be put on the ${role}.`;
  if (target === source) return "A move must go to another pile.";
  return whyTooLong(table, move) ?? whyNotTaken(table, target, card);
}

/** Null unless a run would fit, but for its length. @param {Table} table @param {Move} move */
export function whyTooLong(table, { source, target, count }) {
  const pile = pileOf(table.game, target);
  const [[card], most] = [table.piles[source].slice(-count), room(table, pile)];
  if (!pile.needs_room || count <= most || !takes(table, pile, card)) return null;
  return `That run has ${count} cards, and the empty cells and piles let only ${most} move.`;
}

/** Why cards that are not liftable cannot leave a pile. @param {Table} table @param {string} source */
export function whyNotLifted({ game, piles }, source) {
  const { role, count, gives, takes: building } = pileOf(game, source);
  if (!piles[source].length) return "There is no card there.";
  if (gives === "nothing") return `In ${game.name} a card stays on its ${role}.`;
  if (role !== "tableau") return `Only the top card of ${count > 1 ? "a" : "the"} ${role} plays.`;
  if (gives === "top") return `In ${game.name} cards move one at a time.`;
  if (gives === "top_or_all") return `In ${game.name} a pile's top card moves, or the whole pile.`;
  const order = building === "down_any_suit" ? "any suit" : "alternating colours";
  return `Cards move together only as a face-up run, down in ${order}.`;
}

/** @param {Table} table */
function whyNoDraw({ game, piles }) {
  if (!hasPile(game, "stock")) return `${game.name} has no stock.`;
  if (!piles[WASTE].length) return "The stock and the waste are both empty.";
  const { passes } = pileOf(game, STOCK);
  const allowed = passes === 1 ? "one pass" : `${passes} passes`;
  return `The stock is used up: ${game.name} allows ${allowed}.`;
}

/** @param {Table} table @param {Move} move @param {Card} card */
function whyNotHome({ game, piles }, { source, target, count }, card) {
  if (isFoundation(game, source)) return "That card is home already.";
  if (count > 1) return "Cards go to a foundation one at a time.";
  const pile = pileOf(game, target);
  if (pile.suit !== card[1]) {
    return `That foundation takes ${suitName(pile.suit)}, not the ${cardName(card)}.`;
  }
  const height = piles[target].length;
  if (height === RANKS.length) return "That foundation is complete.";
  const needed = RANKS[rankAfter(baseRank({ game, piles }), height) - 1];
  return `That foundation needs the ${cardName(needed + pile.suit)} next.`;
}

/** @param {Table} table @param {string} target @param {Card} card */
function whyNotTaken({ game, piles }, target, card) {
  const pile = pileOf(game, target);
  const top = piles[target].at(-1);
  if (!top) return `In ${game.name} an empty pile ${EMPTY_PILE_RULES[pile.empty_takes]}.`;
  if (top === HIDDEN) return "Nothing goes on a face-down card.";
  if (rank(top) === ACE && !pile.wraps) return "Nothing goes on an Ace.";
  const colour = pile.takes === "down_any_suit" ? "" : isRed(top) ? "black " : "red ";
  const wanted = colour + RANK_NAMES[rankAfter(rank(top), -1) - 1];
  const article = wanted === "Ace" || wanted === "8" ? "an" : "a";
  return `Only ${article} ${wanted} goes on the ${cardName(top)}, not the ${cardName(card)}.`;
}
