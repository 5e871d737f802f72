// Tries every line from a small position, to judge moves by where they lead.

import { play } from "../../client/web/rules/dealing.js";
import { legalMoves } from "../../client/web/rules/legality.js";
import { pileOf, pilesOf } from "../../client/web/rules/piles.js";
import { isWon } from "../../client/web/rules/table.js";

/**
 * Each position that can be reached and won, with a test of a move. None if there are too many.
 * The cards that are home at the start stay there, as if the pack did not have them.
 */
export function winnable(table, stock, most) {
  const start = { table, dealt: { s: stock } };
  const fixed = (suit) =>
    Math.min(
      ...pilesOf(table.game).flatMap((p) => (p.suit === suit ? table.piles[p.name].length : [])),
    );
  const nodes = new Map([[keyOf(start), { known: start, parents: [] }]]);
  for (const node of nodes.values()) {
    if (nodes.size > most) return [];
    for (const move of legalMoves(node.known.table)) {
      const { source } = move;
      const height = node.known.table.piles[source].length;
      if (source[0] === "f" && height <= fixed(pileOf(table.game, source).suit)) continue;
      const known = play(node.known, move);
      const key = keyOf(known);
      if (!nodes.has(key)) nodes.set(key, { known, parents: [] });
      nodes.get(key).parents.push(node);
    }
  }
  const winning = new Set([...nodes.values()].filter(({ known }) => isWon(known.table)));
  for (const node of winning) for (const parent of node.parents) winning.add(parent);
  return [...winning].map(({ known }) => ({
    table: known.table,
    loses: (move) => !winning.has(nodes.get(keyOf(play(known, move)))),
  }));
}

/** Piles of one role may change places. */
function keyOf({ table: { game, piles, redeals }, dealt }) {
  const keys = pilesOf(game).map(({ name, role, suit, passes }) => {
    if (role === "foundation") return `f${suit}${piles[name].length}`;
    if (role === "stock") return `s${dealt.s.slice(0, piles.s.length)}${passes && redeals}`;
    return name[0] + piles[name].join("");
  });
  return keys.sort().join();
}
