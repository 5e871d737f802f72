/** At the table, a new line shows for a moment in the bar, where there is no card. */

import { el, fill } from "../../lib/dom.js";
import { lineText } from "./line-list.js";

/** @import { ChatLine } from "../../net/messages.js" */
/** @import { Speakers } from "./speakers.js" */

const SHOWN_MS = 4000;
/** It lies over the rivals' scores, so nobody may keep it there. The rest is read after the run. */
const EACH_AUTHOR_EVERY_MS = 60_000;

export function createTableLine() {
  const element = el("div.chat-table-line", { "aria-hidden": "true" });
  /** @type {Map<string, number>} */
  const lastShown = new Map();
  let timer = 0;

  /** False if the line has to wait. @param {ChatLine} line @param {Speakers} speakers */
  return (line, speakers) => {
    const now = performance.now();
    if (now - (lastShown.get(line.player) ?? -Infinity) < EACH_AUTHOR_EVERY_MS) return false;
    lastShown.set(line.player, now);
    fill(element, el("div", speakers.element(line), lineText(line.text)));
    document.querySelector(".play")?.append(element);
    clearTimeout(timer);
    timer = setTimeout(() => element.remove(), SHOWN_MS);
    return true;
  };
}
