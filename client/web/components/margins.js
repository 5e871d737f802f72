/** The gap between two finished runs, in words. */

import { plural } from "../lib/format.js";

/** @import { Standing } from "../net/messages.js" */

/** @typedef {Pick<Standing, "status" | "home" | "score" | "time_ms">} FinishedRun */

export const LEVEL = "The scores are level, so the first to get there wins.";

/** @param {number} opening The moves that were made before the start. */
export const startedFrom = (opening) =>
  opening ? ` Play began ${plural(opening, "move")} in, so this was not the whole deal.` : "";

/** Null at level scores. @param {FinishedRun} best @param {FinishedRun} next */
export function lead(best, next) {
  if (next.status === "won") {
    const digits = next.time_ms - best.time_ms < 100 ? 3 : 1;
    return `${((next.time_ms - best.time_ms) / 1000).toFixed(digits)} seconds`;
  }
  if (best.status === "won") return plural(best.home - next.home, "card");
  return best.score === next.score ? null : plural(best.score - next.score, "point");
}
