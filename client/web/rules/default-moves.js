/** The move that one tap or one key plays. The rule is simple, so that players can learn it. */

import { canDraw, liftable, movesOf } from "./legality.js";
import { DRAW } from "./moves.js";
import { isFoundation, isTableau, namesOf, pileOf, STOCK } from "./piles.js";

/** @import { Move } from "./moves.js" */
/** @import { Game } from "./piles.js" */
/** @import { Table } from "./table.js" */

/**
 * Home; else onto the next card to the right that takes it, so that another tap tries the next one;
 * else into an empty pile; else into a cell. A whole pile gains nothing in an empty one, so that comes last.
 * @param {Table} table @param {string} source @param {number} count @returns {Move | undefined}
 */
export function defaultMove(table, source, count) {
  if (source === STOCK) return canDraw(table) ? DRAW : undefined;
  const tableau = namesOf(table.game, "tableau");
  const [piles, from] = [tableau.length, tableau.indexOf(source)];
  /** @param {Move} move */
  const distance = ({ target }) => {
    if (isFoundation(table.game, target)) return 0;
    if (!isTableau(table.game, target)) return 2 * piles + 1;
    const steps = 1 + ((tableau.indexOf(target) - from - 1 + piles) % piles);
    if (table.piles[target].length) return steps;
    return steps + (from >= 0 && count === table.piles[source].length ? 3 : 1) * piles;
  };
  return movesOf(table, source, count).sort((a, b) => distance(a) - distance(b))[0];
}

/** Any foundation stands for the one that takes the card, and any cell for an empty one.
 * @param {Game} game @param {string} pile @param {string[]} targets The piles that take the card. */
export function meantPile(game, pile, targets) {
  if (targets.includes(pile) || isTableau(game, pile)) return pile;
  return targets.find((target) => pileOf(game, target).role === pileOf(game, pile).role) ?? pile;
}

/** For a whole pile: its top card home, or else the longest run that gets anywhere.
 * @param {Table} table @param {string} source */
export function defaultMoveOfPile(table, source) {
  const top = defaultMove(table, source, 1);
  if (source === STOCK || (top && isFoundation(table.game, top.target))) return top;
  for (const count of liftable(table, source).slice(0, -1)) {
    const move = defaultMove(table, source, count);
    const wholePile = count === table.piles[source].length;
    if (move && !(wholePile && !table.piles[move.target].length)) return move;
  }
  return top;
}
