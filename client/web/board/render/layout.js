/** Where every card of a board lies, in pixels. Pure. */

import { HIDDEN } from "../../rules/cards.js";
import { namesOf, pileOf } from "../../rules/piles.js";
import {
  ACROSS,
  arrange,
  CARD_HEIGHT,
  cardsShowing,
  ROW_GAP,
  TIGHT,
  widestCard,
} from "./arrangement.js";

/** @import { Card } from "../../rules/cards.js" */
/** @import { Game } from "../../rules/piles.js" */
/** @import { Board } from "../../rules/table.js" */
/** @import { Arrangement, Place } from "./arrangement.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Rect */
/** @typedef {Rect & {cards: Point[]}} PileLayout The rectangle holds all of the pile's cards. */
/** @typedef {{card: {width: number, height: number}, piles: Record<string, PileLayout>}} Layout */

/** How far the next card lies below a face-up card and a face-down one, in card widths. */
const ROOMY = { up: 0.39, down: 0.17 };
/** Small cards spread further where there is room, to give a finger something to hit. */
const FINGER = { pixels: 24, most: 0.5 };
const MARGIN = 0.1;
const WIDEST_GAP = 0.2;
const DEEPEST_ROW = CARD_HEIGHT + 7 * ROOMY.up;

/**
 * A tall pile closes up, then borrows room from the pile above or below it, and only then do the
 * cards shrink. Every face-up card always shows its rank and suit.
 * @param {Game} game @param {Board} board @param {{width: number, height: number}} box
 * @param {boolean} [leftHanded] @returns {Layout}
 */
export function layOut(game, board, box, leftHanded = false) {
  const arrangement = arrange(game, box);
  const { columns, tableau, places } = arrangement;
  const stacks = stacksOf(game, tableau.perRow);
  const tallest = Math.max(...stacks.map((stack) => leastHeight(stack.map((p) => board[p]))));
  const height = Math.max(arrangement.height, tableau.y + tallest + 2 * MARGIN);
  const unit = Math.max(1, Math.floor(widestCard({ columns, height }, box)));
  const card = { width: unit, height: Math.round(unit * CARD_HEIGHT) };

  const across = box.width / unit;
  const pitch = 1 + Math.min(WIDEST_GAP, (across - columns) / (columns + 1));
  /** @param {number} column */
  const xOf = (column) => (across - 1 - (columns - 1) * pitch) / 2 + column * pitch;
  /** @type {(x: number, y: number) => Point} */
  const pixels = (x, y) => ({ x: Math.round(x * unit), y: Math.round((y + MARGIN) * unit) });

  /** @type {Layout["piles"]} */
  const piles = {};
  /** @type {(name: string, x: number, y: number, offsets: Point[]) => void} */
  const put = (name, x, y, offsets) => {
    const origin = pixels(x, y);
    const cards = offsets.map((offset) => pixels(x + offset.x, y + offset.y));
    const last = cards.at(-1) ?? origin;
    const size = { width: last.x - origin.x + card.width, height: last.y - origin.y + card.height };
    piles[name] = { ...origin, ...size, cards };
  };

  const roomy = { ...ROOMY, up: Math.max(ROOMY.up, Math.min(FINGER.pixels / unit, FINGER.most)) };
  const room = box.height / unit - tableau.y - 2 * MARGIN;
  const firstColumn = leftHanded ? columns - tableau.column - tableau.perRow : tableau.column;
  stacks.forEach((stack, index) => {
    const shares = share(
      room,
      stack.map((name) => board[name]),
      tableau.rows,
    );
    stack.forEach((name, row) => {
      const { y, height } = shares[row];
      put(name, xOf(firstColumn + index), tableau.y + y, fanDown(board[name], height, roomy));
    });
  });
  for (const [name, place] of Object.entries(places)) {
    const column = leftHanded ? mirrored(game, arrangement, name) : place.column;
    const reach = leftHanded ? 0 : (place.reach ?? 0);
    const below = box.height / unit - place.y - 2 * MARGIN;
    put(
      name,
      xOf(column) - reach,
      place.y,
      spread(board[name], cardsShowing(game, name), place, below),
    );
  }
  return { card, piles };
}

/** The tableau's piles, as those that lie one below the other. @param {Game} game @param {number} perRow */
function stacksOf(game, perRow) {
  const names = namesOf(game, "tableau");
  return names.slice(0, perRow).map((_, column) => names.filter((_, i) => i % perRow === column));
}

/** The piles of a role change sides together, and keep their order.
 * @param {Game} game @param {Arrangement} arrangement @param {string} name */
function mirrored(game, { columns, places }, name) {
  const { role, index } = pileOf(game, name);
  const opposite = namesOf(game, role).reverse()[index];
  return columns - 1 - places[opposite].column;
}

/** The top cards in a fan, with the rest squared up under its first.
 * @param {Card[]} pile @param {number} showing @param {Place} place @param {number} room @returns {Point[]} */
function spread(pile, showing, { fan }, room) {
  const fanned = pile.slice(-showing);
  const offsets =
    fan === "down"
      ? fanDown(fanned, room, ROOMY)
      : fanned.map((_, index) => ({ x: depth(fanned.slice(0, index), ACROSS), y: 0 }));
  return [...pile.slice(fanned.length).map(() => offsets[0]), ...offsets];
}

/** Divide a column between its piles. @param {number} room @param {Card[][]} stack @param {number} rows */
function share(room, [upper, lower], rows) {
  if (rows === 1 || !lower) return [{ y: 0, height: room }];
  const even = Math.min((room - ROW_GAP) / 2, DEEPEST_ROW);
  const most = room - ROW_GAP - extent(lower, TIGHT);
  const height = Math.max(extent(upper, TIGHT), Math.min(even, most));
  return [
    { y: 0, height },
    { y: height + ROW_GAP, height: room - ROW_GAP - height },
  ];
}

/** @param {Card[]} pile @param {number} room @param {typeof TIGHT} roomy @returns {Point[]} */
function fanDown(pile, room, roomy) {
  const [least, most] = [extent(pile, TIGHT), extent(pile, roomy)];
  const ease = room >= most ? 1 : Math.max(0, (room - least) / (most - least));
  const up = TIGHT.up + ease * (roomy.up - TIGHT.up);
  const down = TIGHT.down + ease * (roomy.down - TIGHT.down);
  return pile.map((_, index) => ({ x: 0, y: depth(pile.slice(0, index), { up, down }) }));
}

/** @param {Card[][]} stack */
const leastHeight = (stack) =>
  stack.reduce((sum, pile) => sum + extent(pile, TIGHT) + ROW_GAP, -ROW_GAP);

/** @type {(pile: Card[], steps: typeof TIGHT) => number} */
const extent = (pile, steps) => depth(pile.slice(0, -1), steps) + CARD_HEIGHT;

/** @type {(covered: Card[], steps: typeof TIGHT) => number} */
const depth = (covered, { up, down }) =>
  covered.reduce((sum, card) => sum + (card === HIDDEN ? down : up), 0);
