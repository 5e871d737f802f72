/** A live race's clock, in words. Pure. */

import { clock, timeLeft } from "../lib/format.js";

/** @import { Race } from "../net/messages.js" */

const HURRY_MS = 60_000;

/** @param {Race} race @param {number} now @returns {{time: string, note: string, hurry?: boolean}} */
export function timing({ status, starts_at, ends_at, seats, settings }, now) {
  if (status === "cancelled") return { time: clock(0), note: "Cancelled" };
  if (starts_at === null || ends_at === null) {
    const ready = seats.filter((seat) => seat.ready).length;
    return { time: clock(0), note: `${ready} of ${settings.seats} ready` };
  }
  if (status === "countdown")
    return { time: timeLeft(starts_at - now), note: "Starting", hurry: true };
  if (status === "finished") {
    return { time: clock(Math.max(...seats.map(({ time_ms }) => time_ms ?? 0))), note: "Final" };
  }
  const left = Math.max(0, ends_at - now);
  const time = clock(ends_at - left - starts_at);
  const extra = !left && seats.some((seat) => seat.status === "racing" && seat.lag_ms);
  return {
    time,
    note: extra ? "Extra time for lag" : `${timeLeft(left)} left`,
    hurry: left <= HURRY_MS,
  };
}
