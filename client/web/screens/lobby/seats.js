/** A lobby's seats, and what they are waiting for. */

import { readiness } from "../../components/racers.js";
import { showSignal, signalBars } from "../../components/signal.js";
import { el } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { plural } from "../../lib/format.js";
import { colourOf, nameElement, nameText } from "../../lib/names.js";

/** @import { Race, Seat } from "../../net/messages.js" */

/**
 * @param {Race} race @param {number | null} you
 * @param {((bot: Seat) => Promise<unknown>) | null} removeBot Null for a viewer who may not.
 */
export function seatItems(race, you, removeBot) {
  const free = race.settings.seats - race.seats.length;
  const vacancy = el(
    "li.vacant.line.muted",
    el("span.colour-dot"),
    free === 1 ? "A free seat" : `${free} free seats`,
  );
  return [...race.seats.map((seat) => takenSeat(race, seat, you, removeBot)), free > 0 && vacancy];
}

/**
 * @param {Race} race @param {Seat} seat @param {number | null} you
 * @param {((bot: Seat) => Promise<unknown>) | null} removeBot
 */
function takenSeat(race, seat, you, removeBot) {
  const remove =
    seat.level && removeBot ? actionButton("✕", () => removeBot(seat), "quiet small") : null;
  remove?.setAttribute("aria-label", `Remove ${nameText(seat, race.seats)}`);
  const series = Object.keys(race.tally).length > 0;
  return el(
    "li.line",
    { "data-colour": colourOf(seat.seat) },
    el("span.colour-dot"),
    nameElement(seat, race.seats),
    seat.seat === you && el("span.badge", "you"),
    series && el("span.badge.gold", plural(race.tally[seat.player] ?? 0, "win")),
    el("span.readiness.small.muted", { "data-ready": seat.ready && !seat.away }, readiness(seat)),
    signalBars(seat),
    remove,
  );
}

/** @param {HTMLElement} list Filled by `seatItems`. @param {Race} race */
export function showSignals(list, { seats }) {
  /** @type {NodeListOf<HTMLElement>} */
  const signals = list.querySelectorAll(".signal");
  for (const [index, signal] of signals.entries()) showSignal(signal, seats[index]);
}

/** @param {Race} race @param {number | null} you */
export function lobbyStatus({ seats, settings, policy }, you) {
  const own = seats.find(({ seat }) => seat === you);
  const free = settings.seats - seats.length;
  const late = seats.filter((seat) => !seat.ready);
  if (!own && (!free || policy.seating !== "open")) {
    return "This race is full. Stay here, and you will watch it when it starts.";
  }
  if (!own) return "Same cards for all. First one home wins.";
  if (!own.ready && settings.seats === 1) return "It starts when you are ready.";
  if (!own.ready) return "It starts once all are here and ready.";
  if (free) return `Waiting for ${free === 1 ? "one more racer" : `${free} more racers`}.`;
  if (late.length !== 1) return `Waiting for ${late.length} racers.`;
  return `Waiting for ${nameText(late[0], seats)}${late[0].away ? ", who is away" : ""}.`;
}
