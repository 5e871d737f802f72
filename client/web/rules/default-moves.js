/** The move that one tap or one key plays. The rule is simple, so that players can learn it. */

import { canDraw, movable, movesOf } from "./legality.js";
import { DRAW } from "./moves.js";
import { isFoundation, namesOf, STOCK } from "./piles.js";

/** @import { Move } from "./moves.js" */
/** @import { Table } from "./table.js" */

/**
 * Home; else onto the next card to the right that takes it, so that another tap tries the next one;
 * else into an empty pile.
 * @param {Table} table @param {string} source @param {number} count @returns {Move | undefined}
 */
export function defaultMove(table, source, count) {
  if (source === STOCK) return canDraw(table) ? DRAW : undefined;
  const tableau = namesOf(table.game, "tableau");
  const [piles, from] = [tableau.length, tableau.indexOf(source)];
  /** @param {Move} move */
  const distance = ({ target }) => {
    if (isFoundation(table.game, target)) return 0;
    const steps = 1 + ((tableau.indexOf(target) - from - 1 + piles) % piles);
    return table.piles[target].length ? steps : piles + steps;
  };
  return movesOf(table, source, count).sort((a, b) => distance(a) - distance(b))[0];
}

/** For a whole pile: its top card home, or else the longest run that gets anywhere.
 * @param {Table} table @param {string} source */
export function defaultMoveOfPile(table, source) {
  const top = defaultMove(table, source, 1);
  if (source === STOCK || (top && isFoundation(table.game, top.target))) return top;
  for (let count = movable(table, source); count > 1; count -= 1) {
    const move = defaultMove(table, source, count);
    const wholePile = count === table.piles[source].length;
    if (move && !(wholePile && !table.piles[move.target].length)) return move;
  }
  return top;
}
