/** Which element shows which card, from one position to the next, so that cards are seen to move. */

import { HIDDEN } from "../../rules/cards.js";

/** @import { Card } from "../../rules/cards.js" */
/** @import { Board } from "../../rules/table.js" */
/** @import { Layout, Point } from "./layout.js" */

/** `face` is what is drawn. @typedef {{pile: string, index: number, card: Card, face: Card, at: Point}} Spot */

/** @type {(board: Board, faces: Board, layout: Layout) => Spot[]} */
export const spotsOf = (board, faces, { piles }) =>
  Object.entries(piles).flatMap(([pile, { cards }]) =>
    cards.map((at, index) => ({
      pile,
      index,
      at,
      card: board[pile][index],
      face: faces[pile][index],
    })),
  );

/**
 * Pair each new spot with the sprite that has its face, or else the one that lay there, or else any
 * that is left: a face-down card has no other identity.
 * @template {Spot} Sprite
 * @param {Sprite[]} sprites @param {Spot[]} spots
 * @returns {{pairs: [Spot, Sprite | undefined][], spare: Sprite[]}}
 */
export function match(sprites, spots) {
  const spare = new Set(sprites);
  /** @type {Map<Spot, Sprite>} */
  const found = new Map();
  /** @param {(spot: Spot) => string | null} keyOf */
  const pairBy = (keyOf) => {
    const byKey = new Map([...spare].map((sprite) => [keyOf(sprite), sprite]));
    byKey.delete(null);
    for (const spot of spots) {
      const sprite = found.has(spot) ? undefined : byKey.get(keyOf(spot));
      if (sprite && spare.delete(sprite)) found.set(spot, sprite);
    }
  };
  pairBy(({ face }) => (face === HIDDEN ? null : face));
  pairBy(({ pile, index }) => `${pile}:${index}`);
  const rest = [...spare];
  return { pairs: spots.map((spot) => [spot, found.get(spot) ?? rest.pop()]), spare: rest };
}
