/** What the server says of a finished race besides its standings. */

import { keepTrying, request } from "../lib/api.js";

/**
 * @typedef {{count: number, each: number}} ScorePart
 * @typedef {Record<"home" | "turned_up" | "undos" | "seconds_left", ScorePart>} ScoreParts
 * @typedef {{seat: number, parts: ScoreParts, hurried: boolean, has_profile: boolean}} RunReport
 * @typedef {{opening_moves: number, runs: RunReport[]}} RaceReport A feature may read more fields.
 */

const WAIT_MS = 1000;

/**
 * Calls `show` with the report. If that is slow to come, it first calls it with null.
 * @param {string} raceId @param {AbortSignal} signal @param {(report: RaceReport | null) => void} show
 */
export function awaitReport(raceId, signal, show) {
  const late = setTimeout(() => signal.aborted || show(null), WAIT_MS);
  keepTrying(async () => {
    const report = await request("GET", `/races/${raceId}/report`);
    clearTimeout(late);
    if (!signal.aborted) show(report);
  }, signal);
}

/** @param {RaceReport | null} report @param {number} seat */
export const runOf = (report, seat) => report?.runs.find((run) => run.seat === seat);
