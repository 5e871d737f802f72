/** Follows a race without its socket, which would count as being in its lobby, or as watching. */

import { ApiError } from "../lib/api.js";
import { loadRace } from "./races.js";

/** @import { Race } from "../net/messages.js" */

const EVERY_MS = 1500;
/** The answer then has every board in it, and the next news is minutes away. */
const WHILE_RACING_MS = 4000;

/**
 * A hidden page asks nothing after its first time.
 * @param {string} id @param {AbortSignal} signal
 * @param {(race: Race | null) => unknown} show Null if the race has expired.
 */
export async function pollRace(id, signal, show) {
  for (let first = true; !signal.aborted; first = false) {
    const race = first || !document.hidden ? await loadRace(id).catch(goneOrUnknown) : undefined;
    if (race !== undefined && !signal.aborted) await show(race);
    const pause = race?.status === "racing" ? WHILE_RACING_MS : EVERY_MS;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** @param {unknown} error */
function goneOrUnknown(error) {
  if (!(error instanceof ApiError)) throw error;
  return error.reason === "no_such_race" ? null : undefined;
}
