/** One short-lived message at a time, at the board's edge. Taps go through it. */

import { el } from "../../lib/dom.js";

const LEAST_MS = 1800;
const MS_A_LETTER = 40;

export function createNotices() {
  const element = el("p.play-notice", { hidden: true });
  let timer = 0;
  const hide = () => {
    element.hidden = true;
  };
  return {
    element,
    hide,
    /** @param {string} text */
    show(text) {
      element.textContent = text;
      element.hidden = false;
      clearTimeout(timer);
      timer = setTimeout(hide, LEAST_MS + text.length * MS_A_LETTER);
    },
  };
}
