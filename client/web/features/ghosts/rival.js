/** The earlier run that a ghost race is against, as a rival on the track. */

import { request } from "../../lib/api.js";
import { runAt } from "./pace.js";

/** @import { Pace } from "./pace.js" */
/** @import { Play } from "../../screens/play/index.js" */
/** @import { Runner } from "../../screens/play/rivals.js" */

const RETRY_MS = 3000;
const GHOST_SEAT = 1;

/** @param {Play} play @returns {() => Runner[]} The ghost as it stood at this time, if there is one. */
export function followGhost({ session, signal }) {
  /** @type {Pace & {name: string} | null} */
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
    return [{ seat: GHOST_SEAT, name: `${run.name}’s ghost`, ...runAt(run, gone) }];
  };
}
