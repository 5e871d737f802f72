/** Small values in the browser's storage. If it is blocked or full, they are lost. */

import { ROOT } from "./site.js";

// Two sites under one host share its storage.
const PREFIX = `samedeal${ROOT}:`;

/** @typedef {"localStorage" | "sessionStorage"} Area For all tabs, or for this one. */

/**
 * @template Value @param {string} key @param {Value} fallback @param {Area} [area]
 * @returns {Value}
 */
export function remembered(key, fallback, area = "localStorage") {
  try {
    return JSON.parse(globalThis[area].getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {string} key @param {unknown} value @param {Area} [area] */
export function remember(key, value, area = "localStorage") {
  try {
    globalThis[area].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Nothing kept here is needed.
  }
}
