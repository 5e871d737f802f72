/** What the chat needs to know of the page that it is on: a race's, or a tournament's. */

import { playerId } from "../../lib/api.js";

/** @import { Named } from "../../lib/names.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */
/** @import { Tournament } from "../../net/tournament-view.js" */
/** @import { Person } from "./muting.js" */

/**
 * @typedef {object} Place
 * @property {string} id The same on every page that shares the chat.
 * @property {string} path Where its routes are.
 * @property {"host" | "organiser"} moderator
 * @property {Person | null} host Null in a tournament's race, where the chat's rules name the organiser.
 * @property {(Named & Person)[]} seated
 * @property {number} seats
 * @property {boolean} company Whether a second person is here, or may still come.
 * @property {boolean} removed Whether this viewer has been.
 * @property {boolean} sealed
 * @property {"race" | "round"} heldFor What a held line waits for the end of.
 * @property {string} whoReads What a writer should know.
 */

const RACERS_WAIT = "Racers read your messages only once their run has ended.";
const SEEN_CARDS = "You have seen the cards, so nobody reads your messages until the race ends.";
const ONE_DEAL = "Everybody gets one deal in this round, so messages may wait until it ends.";

/** @param {LoadedSession} session @returns {Place} */
export function racePlace({ race, seat }) {
  const { tournament, seats, settings, status } = race;
  const expected = race.lobby.reservations.filter(({ status }) => status === "held");
  const sealed = settings.watch === "sealed";
  const place = {
    host: race.host,
    seated: [...seats, ...expected],
    seats: settings.seats,
    removed: race.lobby.removed.some(({ player }) => player === playerId()),
    sealed,
    whoReads: status !== "racing" ? "" : seat && sealed ? SEEN_CARDS : RACERS_WAIT,
  };
  if (!tournament) {
    const own = { id: race.series.id, path: `/races/${race.id}`, company: hasCompany(race) };
    return { ...place, ...own, moderator: "host", heldFor: "race" };
  }
  const oneDeal = race.known_deal && (status === "waiting" || status === "racing");
  return {
    ...place,
    ...inTournament(tournament.id, race.known_deal),
    whoReads: oneDeal && seat ? ONE_DEAL : place.whoReads,
  };
}

/** @param {Tournament} tournament @returns {Place} */
export function tournamentPlace({ id, organiser, rounds, you }) {
  const running = rounds.find(({ status }) => status === "running");
  const oneDeal = Boolean(running?.known_deal);
  return {
    ...inTournament(id, oneDeal),
    host: organiser,
    seated: [],
    seats: 0,
    removed: you?.standing.status === "removed",
    sealed: false,
    whoReads: !running ? "" : oneDeal && you?.in_round ? ONE_DEAL : RACERS_WAIT,
  };
}

/** @param {string} id @param {boolean} oneDeal */
const inTournament = (id, oneDeal) =>
  /** @type {const} */ ({
    id,
    path: `/tournaments/${id}`,
    moderator: "organiser",
    company: true,
    heldFor: oneDeal ? "round" : "race",
  });

/** @param {Race} race */
function hasCompany({ seats, settings, status, watching, host }) {
  const people = seats.filter(({ level }) => !level).map(({ player }) => player);
  const free = status === "waiting" ? settings.seats - seats.length : 0;
  return new Set([...people, ...(host ? [host.player] : [])]).size + free + watching > 1;
}
