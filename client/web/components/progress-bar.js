/** A bar in the racer's colour. It is decoration: a number beside it says the same. */

import { el } from "../lib/dom.js";

/** @param {number} [share] From 0 to 1. */
export const progressBar = (share = 0) => setProgress(el("span.progress"), share);

/** @param {HTMLElement} bar @param {number} share */
export function setProgress(bar, share) {
  bar.style.setProperty("--share", String(Math.max(0, Math.min(share, 1))));
  return bar;
}
