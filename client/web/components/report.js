/** What the server says of a finished race besides its standings. */

import { ApiError, request } from "../lib/api.js";

/** @import { Ghost } from "../features/ghosts/ghost.js" */

/**
 * @typedef {{count: number, each: number}} ScorePart
 * @typedef {Record<"home" | "turned_up" | "undos" | "seconds_left", ScorePart>} ScoreParts
 * @typedef {{seat: number, parts: ScoreParts, hurried: boolean, has_profile: boolean}} RunReport
 * @typedef {{ghost: Ghost, source: {race: string, seat: number}, place: number,
 *   ghost_place: number}} GhostVerdict
 * @typedef {{opening_moves: number, runs: RunReport[], against: GhostVerdict | null,
 *   challenges: {url: string, raced: number, beaten: number} | null}} Report
 */

const PATIENCE_MS = 1000;
const RETRY_MS = 3000;

/**
 * Calls `show` with the report. If that is slow to come, it first calls it with null.
 * @param {string} raceId @param {AbortSignal} signal @param {(report: Report | null) => void} show
 */
export function awaitReport(raceId, signal, show) {
  const late = setTimeout(() => signal.aborted || show(null), PATIENCE_MS);
  async function ask() {
    try {
      const report = await request("GET", `/races/${raceId}/report`);
      clearTimeout(late);
      if (!signal.aborted) show(report);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status !== 404 && !signal.aborted) setTimeout(ask, RETRY_MS);
    }
  }
  ask();
}

/** @param {Report | null} report @param {number} seat */
export const runOf = (report, seat) => report?.runs.find((run) => run.seat === seat);
