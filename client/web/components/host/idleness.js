/** How long each run has been idle, as far as this page can tell. The server has the last word. */

import { ApiError } from "../../lib/api.js";
import { deleteSeat } from "./actions.js";

/** @import { Race, Seat } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

export const IDLE_MS = 60_000;

/** By seat. A page shows one race, and this outlasts its screens. */
const lastSigns = /** @type {Map<number, {sign: string, at: number}>} */ (new Map());

/** Call it on each change. A move, or an answer to a warning, starts a seat's count again. @param {LoadedSession} session */
export function noteActivity(session) {
  const { seats, host, starts_at } = session.race;
  if (!host) return;
  for (const { seat, moves } of seats) {
    const [sign, last] = [`${moves} ${seat in host.warned}`, lastSigns.get(seat)];
    if (sign === last?.sign) continue;
    lastSigns.set(seat, { sign, at: last || moves ? session.now() : (starts_at ?? 0) });
  }
}

/** @param {LoadedSession} session @param {Seat} seat */
export const idleMs = (session, { seat }) => session.now() - (lastSigns.get(seat)?.at ?? Infinity);

/** The time that a warned run has left, or null. @param {LoadedSession} session @param {Seat} seat */
export function warningLeft(session, { seat }) {
  const until = session.race.host?.warned[seat];
  return until ? Math.max(0, until - session.now()) : null;
}

/** The runs that a host could end, were they idle. @param {Race} race @param {number | null} you */
export const otherRuns = ({ seats }, you) =>
  seats.filter(({ seat, status, level }) => status === "racing" && seat !== you && !level);

/** A refusal says how long the run has really been idle. @param {LoadedSession} session @param {Seat} seat */
export async function warn(session, { seat, player }) {
  try {
    await deleteSeat(session.race, { seat, player });
  } catch (error) {
    const last = lastSigns.get(seat);
    if (last && error instanceof ApiError && error.reason === "not_idle") {
      last.at = session.now() - Number(error.values.seconds) * 1000;
    }
    throw error;
  }
}
