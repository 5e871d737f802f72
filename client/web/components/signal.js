/** Three bars for the quality of a seat's connection. */

import { el } from "../lib/dom.js";
import { LARGEST_CREDIT_MS } from "../net/clock.js";

/** @import { Seat } from "../net/messages.js" */

/** @typedef {Partial<Pick<Seat, "level" | "status" | "round_trip_ms">>} Line */

/** The longest round trip for each number of bars. With one, lag is not fully credited. */
const GRADES = [
  { bars: 3, word: "Good", under_ms: 100 },
  { bars: 2, word: "Fair", under_ms: LARGEST_CREDIT_MS },
  { bars: 1, word: "Poor", under_ms: Infinity },
];

/** @param {Line} [seat] */
export function signalBars(seat = {}) {
  const element = el("span.signal", { role: "img" }, el("i"), el("i"), el("i"));
  showSignal(element, seat);
  return element;
}

/** A ghost, a replayed run, the server's bot and a run that has ended have no connection to show.
 * @param {HTMLElement} element @param {Line} seat */
export function showSignal(element, { level, status, round_trip_ms: ms }) {
  element.hidden =
    ms === undefined || Boolean(level) || !["waiting", "racing"].includes(status ?? "");
  const grade = GRADES.find(({ under_ms }) => (ms ?? Infinity) < under_ms);
  const trip = ms ? `about ${ms} ms` : "under 20 ms";
  const label = grade ? `${grade.word} connection: ${trip}` : "No connection";
  if (label === element.title) return;
  element.title = label;
  element.setAttribute("aria-label", label);
  element.dataset.bars = `${grade?.bars ?? 0}`;
}
