/** Where a recorded run stood at any time. Pure. */

import { scoredAt } from "../../components/racers.js";

/** @import { SeatStatus } from "../../net/messages.js" */

/**
 * @typedef {{status: SeatStatus, time_ms: number, pace: number[][]}} Pace
 *   `pace` has the time, the cards home and the score: at the start, and at each change.
 */

/** @param {Pace} run @param {number} elapsed */
export function runAt({ status, time_ms, pace }, elapsed) {
  let [, home, score] = pace[0];
  /** @type {number | null} */
  let scoredMs = null;
  for (const [at, homeThen, scoreThen] of pace) {
    if (at > elapsed) break;
    if (scoreThen !== score) scoredMs = at;
    [home, score] = [homeThen, scoreThen];
  }
  const ending =
    elapsed >= time_ms
      ? { status, time_ms }
      : /** @type {const} */ ({ status: "racing", time_ms: null });
  return { home, score, scoredAt: scoredAt(scoredMs), ...ending };
}
