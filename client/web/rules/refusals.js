/** Why the rules forbid a move, in a player's words: the same as the server's. */

import { ACE, cardName, HIDDEN, isRed, RANK_NAMES, RANKS, rank, suitName } from "./cards.js";
import { isLegal, movable } from "./legality.js";
import { hasPile, isFoundation, pileOf, STOCK, WASTE } from "./piles.js";

/** @import { Card } from "./cards.js" */
/** @import { Move } from "./moves.js" */
/** @import { Table } from "./table.js" */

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
  if (count > movable(table, source)) return whyNotLifted(table, source);
  const pile = table.piles[source];
  const card = pile[pile.length - count];
  const { role } = pileOf(table.game, target);
  if (role === "foundation") return whyNotHome(table, move, card);
  if (role !== "tableau") return `No card may be put on the ${role}.`;
  if (target === source) return "A move must go to another pile.";
  return whyNotTaken(table, target, card);
}

/** Why more cards than are movable cannot leave a pile. @param {Table} table @param {string} source */
export function whyNotLifted({ game, piles }, source) {
  const { role, count, gives, takes } = pileOf(game, source);
  if (!piles[source].length) return "There is no card there.";
  if (gives === "nothing") return `In ${game.name} a card stays on its ${role}.`;
  if (role !== "tableau") return `Only the top card of ${count > 1 ? "a" : "the"} ${role} plays.`;
  if (gives === "top") return `In ${game.name} cards move one at a time.`;
  const order = takes === "down_any_suit" ? "any suit" : "alternating colours";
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
  const needed = RANKS[piles[target].length];
  if (!needed) return "That foundation is complete.";
  return `That foundation needs the ${cardName(needed + pile.suit)} next.`;
}

/** @param {Table} table @param {string} target @param {Card} card */
function whyNotTaken({ game, piles }, target, card) {
  const pile = pileOf(game, target);
  const top = piles[target].at(-1);
  if (!top) return `In ${game.name} an empty pile ${EMPTY_PILE_RULES[pile.empty_takes]}.`;
  if (top === HIDDEN) return "Nothing goes on a face-down card.";
  if (rank(top) === ACE) return "Nothing goes on an Ace.";
  const colour = pile.takes === "down_any_suit" ? "" : isRed(top) ? "black " : "red ";
  const wanted = colour + RANK_NAMES[rank(top) - 2];
  const article = wanted === "Ace" || wanted === "8" ? "an" : "a";
  return `Only ${article} ${wanted} goes on the ${cardName(top)}, not the ${cardName(card)}.`;
}
