/** Finds the pile under a pointer or a dropped card. Cards in motion count as having arrived. */

/** @import { Layout, Point, Rect } from "../render/layout.js" */

/** A share of a card's area. Over its own pile, a card that barely touches another stays put. */
const LEAST_OVERLAP = 0.02;
const LEAST_OVERLAP_FROM_HOME = 0.25;

/**
 * The pile under a point, or within `reach` of it, and how many cards lie from the one hit to the top.
 * @param {Layout} layout @param {Point} point @param {number} reach
 * @returns {{pile: string, count: number} | null}
 */
export function cardsAt({ piles }, point, reach) {
  const [pile, rect] = Object.entries(piles).reduce((a, b) =>
    distance(point, a[1]) <= distance(point, b[1]) ? a : b,
  );
  if (distance(point, rect) > reach) return null;
  const { x, y } = clamp(point, rect);
  const index = rect.cards.findLastIndex((card) => card.x <= x && card.y <= y);
  return { pile, count: rect.cards.length - Math.max(index, 0) };
}

/**
 * The pile that a card at `at` covers most, with the `legal` ones first.
 * @param {Layout} layout @param {Point} at @param {string} source @param {string[]} legal
 */
export function dropTarget({ piles, card }, at, source, legal) {
  /** @param {string} pile */
  const covered = (pile) => overlap({ ...at, ...card }, piles[pile]) / (card.width * card.height);
  /** @type {(names: string[], least: number) => string | undefined} */
  const best = (names, least) =>
    names.filter((pile) => covered(pile) > least).sort((a, b) => covered(b) - covered(a))[0];
  const least = covered(source) > 0.5 ? LEAST_OVERLAP_FROM_HOME : LEAST_OVERLAP;
  return best(legal, least) ?? best(Object.keys(piles), LEAST_OVERLAP);
}

/** @type {(point: Point, rect: Rect) => Point} */
const clamp = (point, { x, y, width, height }) => ({
  x: Math.max(x, Math.min(point.x, x + width)),
  y: Math.max(y, Math.min(point.y, y + height)),
});

/** @param {Point} point @param {Rect} rect */
function distance(point, rect) {
  const nearest = clamp(point, rect);
  return Math.hypot(point.x - nearest.x, point.y - nearest.y);
}

/** @type {(a: Rect, b: Rect) => number} */
const overlap = (a, b) =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));
