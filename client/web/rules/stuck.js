/**
 * Whether any play can still help, judged by the cards that the player has seen. To help is to
 * turn up a card or to get more cards home than now, by however long a way round.
 */

import { HIDDEN } from "./cards.js";
import { canDraw, legalMoves } from "./legality.js";
import { isTableau, pilesOf, STOCK, WASTE } from "./piles.js";
import { apply, reveals } from "./playing.js";
import { mayProgress } from "./reachability.js";
import { cardsHome, isWon } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Table } from "./table.js" */

const MOST_TABLES = 30_000;

/**
 * Tries every line of play, and yields after each table so that the caller can pause.
 * True is a proof. A search that grows too large ends with false.
 * @param {Table} table @param {ReadonlySet<Card>} drawn Every card seen on the waste so far.
 * @returns {Generator<void, boolean>}
 */
export function* proveStuck(table, drawn) {
  const start = withTalonLaidOut(table, drawn);
  if (!start || isWon(table) || awaitsCard(table)) return false;
  if (!mayProgress(start)) return true;
  const home = cardsHome(table);
  const queue = [start];
  const seen = new Set([keyOf(start)]);
  for (const before of queue) {
    for (const move of legalMoves(before)) {
      const next = apply(before, move);
      if (reveals(before, move) || cardsHome(next) > home) return false;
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
 * While a draw is left, any card of the stock or the waste may come up: give each its own waste.
 * Null if the stock holds a card that has not been seen.
 * @param {Table} table @param {ReadonlySet<Card>} drawn @returns {Table | null}
 */
function withTalonLaidOut(table, drawn) {
  if (!canDraw(table)) return table;
  const showing = new Set(Object.values(table.piles).flat());
  const stock = [...drawn].filter((card) => !showing.has(card));
  if (stock.length !== table.piles[STOCK].length) return null;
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

/** The order of the tableau's piles does not matter. @param {Table} table */
function keyOf({ game, piles }) {
  const tableau = [];
  let others = "";
  for (const name in piles) {
    if (isTableau(game, name)) tableau.push(piles[name].join(""));
    else others += `${piles[name].length},`;
  }
  return others + tableau.sort().join();
}
