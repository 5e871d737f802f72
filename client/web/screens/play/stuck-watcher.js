/** Checks after each move whether the racer is stuck, in slices that do not delay a frame. */

import { onAbort } from "../../lib/lifetime.js";
import { HIDDEN } from "../../rules/cards.js";
import { WASTE } from "../../rules/piles.js";
import { proveStuck } from "../../rules/stuck.js";

/** @import { Card } from "../../rules/cards.js" */
/** @import { Table } from "../../rules/table.js" */

const START_AFTER_MS = 250;
const SLICE_MS = 4;

/**
 * @param {(stuck: boolean) => void} report @param {AbortSignal} signal
 * @returns {(table: Table) => void} Call it with each position.
 */
export function watchForStuck(report, signal) {
  /** @type {Set<Card>} */
  const drawn = new Set();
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

  return (table) => {
    const position = JSON.stringify([table.piles, table.redeals]);
    if (position === checked) return;
    checked = position;
    for (const card of table.piles[WASTE] ?? []) drawn.add(card);
    drawn.delete(HIDDEN);
    clearTimeout(timer);
    report(false);
    timer = setTimeout(slice, START_AFTER_MS, proveStuck(table, drawn));
  };
}
