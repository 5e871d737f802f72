/** Why the rules forbid a move, in a player's words: the same as the server's. */

import { ACE, cardName, HIDDEN, isRed, RANK_NAMES, rank, SUIT_NAMES, suit } from "./cards.js";
import { isLegal, movable } from "./legality.js";
import {
  FOUNDATIONS,
  foundationOf,
  hasStock,
  isFoundation,
  isTableau,
  RESERVE,
  STOCK,
  WASTE,
} from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Table } from "./table.js" */

/** @type {Record<string, string>} */
const NAMES = { [RESERVE]: "reserve", [STOCK]: "stock", [WASTE]: "waste" };

/** The reason, or null for a legal move. @param {Table} table @param {Move} move */
export function whyNot(table, move) {
  const { source, target, count } = move;
  if (isLegal(table, move)) return null;
  if (source === STOCK) return whyNoDraw(table);
  if (count > movable(table, source)) return whyNotLifted(table, source);
  const pile = table.piles[source];
  const card = pile[pile.length - count];
  if (isFoundation(target)) return whyNotHome(table, move, card);
  if (!isTableau(target)) return `No card may be put on the ${NAMES[target]}.`;
  if (target === source) return "A move must go to another pile.";
  return whyNotAccepted(table, target, card);
}

/** Why more cards than are movable cannot leave a pile. @param {Table} table @param {string} source */
export function whyNotLifted({ game: { name, rules }, piles }, source) {
  if (!piles[source].length) return "There is no card there.";
  if (isFoundation(source)) {
    if (!rules.take_back) return `In ${name} a card stays on its foundation.`;
    return "Only the top card of a foundation plays.";
  }
  if (!isTableau(source)) return `Only the top card of the ${NAMES[source]} plays.`;
  if (!rules.runs_move) return `In ${name} cards move one at a time.`;
  const order = rules.builds === "any_suit" ? "in any suit" : "in alternating colours";
  return `Cards move together only as a face-up run, down ${order}.`;
}

/** @param {Table} table */
function whyNoDraw({ game, piles }) {
  if (!hasStock(game)) return `${game.name} has no stock.`;
  if (!piles[WASTE].length) return "The stock and the waste are both empty.";
  const passes = game.rules.stock_passes === 1 ? "one pass" : `${game.rules.stock_passes} passes`;
  return `The stock is used up: ${game.name} allows ${passes}.`;
}

/** @param {Table} table @param {Move} move @param {Card} card */
function whyNotHome({ piles }, { source, target, count }, card) {
  if (isFoundation(source)) return "That card is home already.";
  if (count > 1) return "Cards go to a foundation one at a time.";
  if (target !== foundationOf(card)) {
    const wanted = SUIT_NAMES[FOUNDATIONS.indexOf(target)];
    return `That foundation takes ${wanted}, not the ${cardName(card)}.`;
  }
  const needed = `${RANK_NAMES[piles[target].length]} of ${SUIT_NAMES[suit(card)]}`;
  return `That foundation needs the ${needed} next.`;
}

/** @param {Table} table @param {string} target @param {Card} card */
function whyNotAccepted({ game: { name, rules }, piles }, target, card) {
  const top = piles[target].at(-1);
  if (!top) {
    return {
      nothing: `In ${name} an empty pile stays empty.`,
      king: `In ${name} an empty pile takes only a King.`,
      single_card: `In ${name} an empty pile takes a single card, not a run.`,
    }[rules.empty_pile];
  }
  if (top === HIDDEN) return "Nothing goes on a face-down card.";
  if (rank(top) === ACE) return "Nothing goes on an Ace.";
  const colour = rules.builds === "any_suit" ? "" : isRed(top) ? "black " : "red ";
  const wanted = colour + RANK_NAMES[rank(top) - 2];
  const article = wanted === "Ace" || wanted === "8" ? "an" : "a";
  return `Only ${article} ${wanted} goes on the ${cardName(top)}, not the ${cardName(card)}.`;
}
