/** Speaks to screen readers. Each sentence is a new line, so none cuts another short. */

import { appendLine, el } from "../../lib/dom.js";

const LINES_KEPT = 6;

export function createAnnouncer() {
  const element = el("div.visually-hidden", { role: "log", "aria-label": "Play so far" });
  return {
    element,
    /** @param {string} text */
    say(text) {
      if (text) appendLine(element, el("p", text), LINES_KEPT);
    },
  };
}
