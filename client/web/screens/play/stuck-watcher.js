/** Checks after each move whether the racer is stuck, in slices that do not delay a frame. */

import { onAbort } from "../../lib/lifetime.js";
import { STOCK } from "../../rules/piles.js";
import { proveStuck } from "../../rules/stuck.js";
import { recallStock } from "../../rules/tracking.js";

/** @import { Seat } from "../../net/messages.js" */
/** @import { Card } from "../../rules/cards.js" */
/** @import { Table } from "../../rules/table.js" */

const START_AFTER_MS = 250;
const SLICE_MS = 4;

/**
 * @param {(stuck: boolean) => void} report @param {AbortSignal} signal
 * @returns {(table: Table, seat: Seat) => void} Call it with each position, and the confirmed seat.
 */
export function watchForStuck(report, signal) {
  const stockOf = rememberStock();
  let checked = "";
  let timer = 0;
  onAbort(signal, () => clearTimeout(timer));

  /** @param {Generator<void, boolean>} search */
  function slice(search) {
    const until = performance.now() + SLICE_MS;
    let step = search.next();
    while (!step.done && performance.now() < until) step = search.next();
    if (step.done) report(step.value);
    else timer = setTimeout(slice, 0, search);
  }

  return (table, seat) => {
    const stock = stockOf(table, seat);
    const position = JSON.stringify([table.piles, table.redeals, stock]);
    if (position === checked) return;
    checked = position;
    clearTimeout(timer);
    report(false);
    timer = setTimeout(slice, START_AFTER_MS, proveStuck(table, stock));
  };
}

/** Names the stock's cards that this page saw go into it. It forgets them if it misses a move. */
function rememberStock() {
  /** @type {Seat | null} */
  let last = null;
  /** @type {Card[]} */
  let stock = [];
  /** @param {Table} table @param {Seat} seat */
  return ({ piles, redeals }, seat) => {
    if (!piles[STOCK] || !seat.board) return [];
    const before = last && [0, 1].includes(seat.moves - last.moves) ? last.board : null;
    stock = before ? recallStock(stock, before, seat.board) : seat.board[STOCK];
    last = seat;
    return redeals === seat.redeals && piles[STOCK].length === stock.length ? stock : piles[STOCK];
  };
}
