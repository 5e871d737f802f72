/** What credits for lag mean for a race that is still going on. Pure. */

import { LARGEST_CREDIT_MS } from "../net/clock.js";

/** @import { Race, Seat } from "../net/messages.js" */

/** Whether a racer who is still playing may yet beat a winner's time, with their credits.
 * @param {Race} race @param {Seat} winner @param {number} now */
export function mayBeBeaten({ seats, starts_at }, { time_ms }, now) {
  const over_ms = now - (starts_at ?? now) - (time_ms ?? 0);
  return seats.some(
    ({ status, lag_ms }) => status === "racing" && lag_ms && over_ms <= lag_ms + LARGEST_CREDIT_MS,
  );
}
