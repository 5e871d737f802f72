/** Piles and moves in words, for those who listen to the board. */

import { cardName, HIDDEN, RANK_NAMES, SUITS, suitName } from "../rules/cards.js";
import { isFoundation, packs, pileOf, STOCK } from "../rules/piles.js";
import { baseRank } from "../rules/table.js";
import { cardsShowing } from "./render/arrangement.js";

/** @import { Card } from "../rules/cards.js" */
/** @import { Move } from "../rules/moves.js" */
/** @import { Game } from "../rules/piles.js" */
/** @import { Board, Table } from "../rules/table.js" */

/** @param {Game} game @param {string} pile */
export function pileName(game, pile) {
  const { role, index, suit } = pileOf(game, pile);
  if (role === "tableau") return `pile ${index + 1}`;
  if (role === "cell") return `cell ${index + 1}`;
  if (!suit) return role;
  return `${index < SUITS.length ? "" : "second "}${suitName(suit)} ${role}`;
}

/** A pile from the top down, since the top card matters most.
 * @param {Game} game @param {string} pile @param {Board} board */
export function describePile(game, pile, board) {
  const [name, cards] = [pileName(game, pile), board[pile]];
  if (!cards.length && pileOf(game, pile).empty_takes === "base") {
    return `${name}: empty, starts with the ${RANK_NAMES[baseRank({ game, piles: board }) - 1]}`;
  }
  if (!cards.length) return `${name}: empty`;
  if (pile === STOCK) return `${name}: ${cards.length} ${cards.length === 1 ? "card" : "cards"}`;
  const readable = cards.slice(-cardsShowing(game, pile));
  const groups =
    [...readable]
      .reverse()
      .join(" ")
      .match(/##( ##)*|\w\w/g) ?? [];
  const words = groups.map((group) =>
    group.startsWith(HIDDEN) ? `${group.split(" ").length} face down` : cardName(group),
  );
  return `${name}: ${words.join(", ")}`;
}

/** @param {Game} game @param {Board} board */
export const describeBoard = (game, board) =>
  Object.keys(board)
    .map((pile) => describePile(game, pile, board))
    .join(". ");

/** The cards that a move takes. @param {Board} board @param {{source: string, count: number}} move */
export function describeRun(board, { source, count }) {
  const card = board[source].at(-count) ?? HIDDEN;
  const name = card === HIDDEN ? "a face-down card" : cardName(card);
  return count > 1 ? `${name} and ${count - 1} more` : name;
}

/** @param {Table} table The table before the move. @param {Move} move */
export function describeMove({ game, piles: board }, move) {
  if (move.source === STOCK) return board[STOCK].length ? "" : "The waste is turned over.";
  // The pile says which twin it is.
  const from = packs(game) > 1 ? ` from ${pileName(game, move.source)}` : "";
  const run = describeRun(board, move) + from;
  if (isFoundation(game, move.target)) return `${run} home.`;
  const below = board[move.target].at(-1);
  return `${run} to ${below ? `${cardName(below)}, ` : "empty "}${pileName(game, move.target)}.`;
}
