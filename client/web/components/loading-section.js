/** A part of a result that is filled in once the server has answered. */

import { keepTrying } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {() => Promise<Child[]>} load @param {AbortSignal} signal */
export function loadingSection(load, signal) {
  const section = el("div.result-section.stack.gap-2", { "aria-live": "polite" });
  keepTrying(async () => fill(section, await load()), signal);
  return section;
}
