/** The earlier run that a ghost race is against, as a rival on the track. */

import { request } from "../lib/api.js";

/** @import { SeatStatus } from "./messages.js" */
/** @import { Play } from "./play.js" */
/** @import { Runner } from "./play-track.js" */

/** @typedef {{name: string, status: SeatStatus, time_ms: number, pace: number[][]}} Pace */

const RETRY_MS = 3000;
const GHOST_SEAT = 1;

/** @param {Play} play @returns {() => Runner[]} The ghost as it stood at this time, if there is one. */
export function followGhost({ session, signal }) {
  /** @type {Pace | null} */
  let run = null;

  async function load() {
    try {
      run = await request("GET", `/races/${session.race.id}/pace`, { signal });
    } catch {
      if (!signal.aborted) setTimeout(load, RETRY_MS);
    }
  }
  if (session.race.kind === "ghost") load();

  return () => {
    if (!run) return [];
    const gone = session.now() - (session.race.starts_at ?? 0);
    const [, home, score] = run.pace.findLast(([at]) => at <= gone) ?? [0, 0, 0];
    const ended = gone >= run.time_ms;
    const [status, time_ms] = ended
      ? [run.status, run.time_ms]
      : [/** @type {const} */ ("racing"), null];
    return [{ seat: GHOST_SEAT, name: `${run.name}’s ghost`, home, score, status, time_ms }];
  };
}
