/** A lobby's seats, one lane each. */

import { el } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { lane, nameElement } from "../lib/names.js";

/** @import { Race, Seat } from "../race/messages.js" */

/** @param {Race} race @param {number | null} you */
export function roster(race, you) {
  const free = race.settings.seats - race.seats.length;
  const vacancy = el(
    "li",
    { class: "vacant muted" },
    el("span", { class: "lane-dot" }),
    free === 1 ? "A free seat" : `${free} free seats`,
  );
  return [...race.seats.map((seat) => taken(race, seat, you)), free > 0 && vacancy];
}

/** @param {Race} race @param {Seat} seat @param {number | null} you */
function taken(race, seat, you) {
  const series = Object.keys(race.tally).length > 0;
  return el(
    "li",
    { "data-lane": lane(seat.seat) },
    el("span", { class: "lane-dot" }),
    nameElement(seat, race.seats),
    seat.seat === you && el("span", { class: "badge" }, "you"),
    series && el("span", { class: "badge gold" }, plural(race.tally[seat.player] ?? 0, "win")),
    el(
      "span",
      { class: "readiness small", "data-ready": seat.ready },
      seat.ready ? "ready" : "waiting",
    ),
  );
}
