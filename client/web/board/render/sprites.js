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

/** @param {Spot} spot */
const placeOf = ({ pile, index }) => `${pile}:${index}:`;
/** @param {Spot} spot */
const faceOf = ({ face }) => face !== HIDDEN && face;

/**
 * Pair each new spot with the sprite that has its face, or else the one that lay there, or else any
 * that is left: a face-down card has no other identity. Of twins, one that has not moved keeps its
 * sprite, and one whose place is gone takes a place that is new. Only what is drawn counts, so an
 * element says nothing about a hidden card.
 * @template {Spot} Sprite
 * @param {Sprite[]} sprites @param {Spot[]} spots
 * @returns {{pairs: [Spot, Sprite | undefined][], spare: Sprite[]}}
 */
export function match(sprites, spots) {
  const spare = new Set(sprites);
  /** @type {Map<Spot, Sprite>} */
  const found = new Map();
  /** @param {(spot: Spot) => string | false} keyOf */
  const pairBy = (keyOf) => {
    /** @type {Map<string | false, Sprite[]>} */
    const byKey = new Map();
    for (const sprite of spare)
      byKey.set(keyOf(sprite), [...(byKey.get(keyOf(sprite)) ?? []), sprite]);
    byKey.delete(false);
    for (const spot of spots) {
      const sprite = found.has(spot) ? undefined : byKey.get(keyOf(spot))?.pop();
      if (sprite && spare.delete(sprite)) found.set(spot, sprite);
    }
  };
  const [before, after] = [sprites, spots].map((all) => new Set(all.map(placeOf)));
  /** @param {Spot} spot */
  const lasts = (spot) => before.has(placeOf(spot)) && after.has(placeOf(spot));
  pairBy((spot) => placeOf(spot) + spot.face);
  pairBy((spot) => !lasts(spot) && faceOf(spot));
  pairBy(faceOf);
  pairBy(placeOf);
  const rest = [...spare];
  return { pairs: spots.map((spot) => [spot, found.get(spot) ?? rest.pop()]), spare: rest };
}
