/** Piles and moves in words, for those who listen to the table. */

import { cardName, HIDDEN, SUIT_NAMES } from "../rules/cards.js";
import { FOUNDATIONS, isFoundation, isTableau, RESERVE, STOCK, WASTE } from "../rules/table.js";

/** @import { Card } from "../rules/cards.js" */
/** @import { Move } from "../rules/moves.js" */
/** @import { Board } from "../rules/table.js" */

/** @type {Record<string, string>} */
const NAMES = { [RESERVE]: "reserve", [STOCK]: "stock", [WASTE]: "waste" };

/** @param {string} pile */
export function pileName(pile) {
  if (isTableau(pile)) return `pile ${pile.slice(1)}`;
  return NAMES[pile] ?? `${SUIT_NAMES[FOUNDATIONS.indexOf(pile)]} foundation`;
}

/** A pile from the top down, since the top card matters most. @param {string} pile @param {Card[]} cards */
export function describePile(pile, cards) {
  const name = pileName(pile);
  if (!cards.length) return `${name}: empty`;
  if (pile === STOCK) return `${name}: ${cards.length} ${cards.length === 1 ? "card" : "cards"}`;
  const readable = isFoundation(pile) || pile === WASTE ? cards.slice(-1) : cards;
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

/** @param {Board} board */
export const describeBoard = (board) =>
  Object.entries(board)
    .map(([pile, cards]) => describePile(pile, cards))
    .join(". ");

/** The cards that a move takes. @param {Board} board @param {{source: string, count: number}} move */
export function describeRun(board, { source, count }) {
  const card = board[source].at(-count) ?? HIDDEN;
  const name = card === HIDDEN ? "a face-down card" : cardName(card);
  return count > 1 ? `${name} and ${count - 1} more` : name;
}

/** @param {Board} board The board before the move. @param {Move} move */
export function describeMove(board, move) {
  if (move.source === STOCK) return board[STOCK].length ? "" : "The waste is turned over.";
  const run = describeRun(board, move);
  if (isFoundation(move.target)) return `${run} home.`;
  const below = board[move.target].at(-1);
  return `${run} to ${below ? `${cardName(below)}, ` : "empty "}${pileName(move.target)}.`;
}
