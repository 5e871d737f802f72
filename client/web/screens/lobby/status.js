/** Where a viewer stands in a lobby, and what it is waiting for. */

import { whyNotRacing } from "../../components/host/outcomes.js";
import { hosting, hostName } from "../../components/host/role.js";
import { isHost } from "../../components/races.js";
import { playerId } from "../../lib/api.js";
import { timeLeft } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";

/** @import { Race, Seat } from "../../net/messages.js" */

const WATCH = "Stay here, and you will watch it when it starts.";

/** @param {Race} race */
export const heldSeats = ({ lobby }) =>
  lobby.reservations.filter(({ status }) => status === "held");

/** Those that are neither taken nor reserved. @param {Race} race */
export const freeSeats = (race) =>
  race.policy.seating === "assigned"
    ? 0
    : race.settings.seats - race.seats.length - heldSeats(race).length;

/** @param {Race} race */
export const ownReservation = ({ lobby }) =>
  lobby.reservations.find(({ player }) => player === playerId())?.status;

/** What the server would say to a join by this viewer, who has no seat. @param {Race} race */
export function admission(race) {
  const { lobby, policy, seats, settings } = race;
  if (lobby.removed.some(({ player }) => player === playerId())) return "removed";
  if (ownReservation(race) === "held") return "held";
  if (policy.seating !== "open" || seats.length >= settings.seats) return "full";
  const regular = isHost(race) || lobby.regulars.includes(playerId() ?? "");
  if (lobby.locked && !regular) return "locked";
  return freeSeats(race) ? "open" : "reserved";
}

/** @param {Race} race @param {Seat | null} own */
export function lobbyStatus(race, own) {
  if (own?.ready) return waitingFor(race);
  if (own && race.settings.seats === 1) return "It starts when you are ready.";
  if (own) return "It starts once all are here and ready.";
  const state = admission(race);
  if (state === "held") return "Your seat is kept for you.";
  if (hosting(race)) return waitingFor(race);
  if (state === "removed") return `${whyNotRacing(race)} You can still watch it.`;
  if (ownReservation(race) === "declined") return `You are sitting this one out. ${WATCH}`;
  if (race.policy.seating === "assigned") return WATCH;
  return {
    full: `This race is full. ${WATCH}`,
    locked: `The host has locked this lobby. ${WATCH}`,
    reserved: "The free seats are kept for those who raced last time. If one opens, you can join.",
    open: "Same cards for all. First one home wins.",
  }[state];
}

/** What the list of seats does not show. @param {Race} race @param {number} now */
export function lobbyFacts(race, now) {
  const { host, lobby, seats, settings } = race;
  const facts = [];
  const listed = [...seats, ...lobby.reservations].some(({ player }) => player === host?.player);
  if (host && settings.seats > 1 && !listed) {
    facts.push(
      host.player === playerId() ? "You are the host." : `${hostName(race, host)} is the host.`,
    );
  }
  if (lobby.reserved_until) {
    const kept = heldSeats(race).length > 1 ? "Reserved seats open" : "The reserved seat opens";
    facts.push(`${kept} in ${timeLeft(lobby.reserved_until - now)}.`);
  }
  return facts.join(" ");
}

/** Those who are expected and not ready. @param {Race} race */
const late = (race) => [...race.seats.filter(({ ready }) => !ready), ...heldSeats(race)];

/** Only free seats hold the race up, as when a racer sits out. @param {Race} race */
const allReady = (race) => race.seats.length > 1 && !late(race).length;

/** @param {Race} race */
function waitingFor(race) {
  const { host, lobby, seats, policy } = race;
  if (isHost(race) && policy.start === "early" && allReady(race)) {
    return `All are ready. Start now, or wait for ${missing(race)}.`;
  }
  const hostIsLate = late(race).some(({ player }) => player === host?.player);
  const hostMayStart =
    host && lobby.host_starts && seats.length > 1 && !isHost(race) && !hostIsLate;
  const start = hostMayStart ? `, or for ${hostName(race, host)} to start` : "";
  return `Waiting for ${missing(race)}${start}.`;
}

/** @param {Race} race */
function missing(race) {
  const free = freeSeats(race);
  if (free) return free === 1 ? "one more racer" : `${free} more racers`;
  const awaited = late(race);
  if (awaited.length !== 1) return `${awaited.length} racers`;
  const [last] = awaited;
  return nameText(last, race.seats) + ("away" in last && last.away ? ", who is away" : "");
}
