/** Moves, in the form in which the server writes them. */

import { STOCK, WASTE } from "./piles.js";

/** @typedef {Readonly<{source: string, target: string, count: number}>} Move */

/** @type {Move} */
export const DRAW = { source: STOCK, target: WASTE, count: 1 };

/** Read `t3-t5`, `t3-t5:4` or `draw`. @param {string} text @returns {Move} */
export function parseMove(text) {
  if (text === "draw") return DRAW;
  const [source, target, count = "1"] = text.split(/[-:]/);
  return { source, target, count: Number(count) };
}

/** @param {Move} move */
export function moveText({ source, target, count }) {
  if (source === STOCK) return "draw";
  return count > 1 ? `${source}-${target}:${count}` : `${source}-${target}`;
}
