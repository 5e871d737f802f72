/** The time for which a finished race's deal stays secret, because others may still play it. */

import { onAbort } from "../lib/lifetime.js";

/** @import { Race } from "../net/messages.js" */
/** @import { LoadedSession } from "../net/session.js" */

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MOST_LAG_S = 10;

/** A run that starts at the last moment still has its full time. @param {Race} race */
export const embargoEnd = ({ embargo_until, settings }) =>
  (embargo_until ?? 0) + (settings.countdown_s + settings.time_limit_s + MOST_LAG_S) * 1000;

/** @param {LoadedSession} session @param {AbortSignal} signal @param {() => unknown} action */
export function whenEmbargoEnds(session, signal, action) {
  const left = Math.max(embargoEnd(session.race) - session.now(), 0);
  const timer = setTimeout(action, Math.min(left + 1000, LONGEST_TIMER_MS));
  onAbort(signal, () => clearTimeout(timer));
}
