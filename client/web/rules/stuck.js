/**
 * Whether any play can still help, judged by the cards that the player has seen. To help is to
 * turn up a card or to get more cards home than now, by however long a way round.
 */

import { HIDDEN } from "./cards.js";
import { play } from "./dealing.js";
import { canDraw, legalMoves } from "./legality.js";
import { pileOf, pilesOf, STOCK, WASTE } from "./piles.js";
import { reveals } from "./playing.js";
import { mayProgress } from "./reachability.js";
import { cardsHome, isWon } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Known } from "./dealing.js" */
/** @import { Table } from "./table.js" */

const MOST_TABLES = 30_000;

/**
 * Tries every line of play, and yields after each table so that the caller can pause.
 * True is a proof. A search that grows too large ends with false.
 * @param {Table} table @param {Card[]} stock Bottom first, with `##` for a card that was not seen.
 * @returns {Generator<void, boolean>}
 */
export function* proveStuck(table, stock) {
  if (isWon(table) || awaitsCard(table) || stock.includes(HIDDEN)) return false;
  if (!canDraw(table)) return !mayProgress(table) || (yield* search({ table, dealt: {} }));
  const easier = withTalonLaidOut(table, stock);
  if (!mayProgress(easier) || (yield* search({ table: easier, dealt: {} }))) return true;
  const { draws, passes } = pileOf(table.game, STOCK);
  const everyCardComesUp = draws === 1 && passes === null;
  return !everyCardComesUp && (yield* search({ table, dealt: { [STOCK]: stock } }));
}

/** @param {Known} start Of the face-down cards it names only the stock's.
 * @returns {Generator<void, boolean>} */
function* search(start) {
  const home = cardsHome(start.table);
  const queue = [start];
  const seen = new Set([keyOf(start)]);
  for (const before of queue) {
    for (const move of legalMoves(before.table)) {
      if (move.source !== STOCK && reveals(before.table, move)) return false;
      const next = play(before, move);
      if (cardsHome(next.table) > home) return false;
      const key = keyOf(next);
      if (!seen.has(key)) queue.push(next);
      seen.add(key);
    }
    if (seen.size > MOST_TABLES) return false;
    yield;
  }
  return true;
}

/**
 * A game that is no harder, and has far fewer positions: each card of the stock and the waste lies
 * on a waste of its own.
 * @param {Table} table @param {Card[]} stock @returns {Table}
 */
function withTalonLaidOut(table, stock) {
  const talon = [...stock, ...table.piles[WASTE]];
  const specs = table.game.spec.piles
    .filter(({ role }) => role !== "stock")
    .map((spec) => (spec.role === "waste" ? { ...spec, count: talon.length } : spec));
  const game = { ...table.game, spec: { piles: specs } };
  const piles = pilesOf(game).map(({ name, role, index }) => [
    name,
    role === "waste" ? [talon[index]] : table.piles[name],
  ]);
  return { ...table, game, piles: Object.fromEntries(piles) };
}

/** @param {Table} table */
const awaitsCard = ({ piles }) =>
  Object.entries(piles).some(([name, pile]) => name !== STOCK && pile.at(-1) === HIDDEN);

/** The order of the tableau's piles does not matter, nor that of the cells. @param {Known} known */
function keyOf({ table: { game, piles, redeals }, dealt }) {
  const unordered = [];
  let others = "";
  for (const { name, role, passes } of pilesOf(game)) {
    const cards = piles[name];
    if (role === "tableau" || role === "cell") unordered.push(name[0] + cards.join(""));
    else if (role === "waste") others += `${cards.join("")},`;
    else if (role !== "stock") others += `${cards.length},`;
    else others += `${dealt[name]?.slice(0, cards.length).join("")},${passes && redeals},`;
  }
  return others + unordered.sort().join();
}
