/** Makes races, and takes the player to them. */

import { ApiError, playerId, request, requestAsPlayer } from "../lib/api.js";
import { actionButton } from "../lib/feedback.js";
import { goTo } from "../lib/site.js";
import { requestDeal } from "./deal-wait.js";

/** @import { Race, Settings } from "../net/messages.js" */
/** @import { Choices } from "./race-form.js" */

/** @typedef {Partial<Choices> & {game: string, seed?: string, number?: number}} NewRace */

/** With this at the end of its address, a race's page presses Ready for its seated player. */
export const READY_AT_ONCE = "#ready";

/** Practice has a long time limit and free undo. @type {Partial<Settings>} */
const PRACTICE = { seats: 1, countdown_s: 0, time_limit_s: 3600, undo: "free" };

/** Nobody starts a page's race over its host's head. @param {NewRace} settings */
export const createRace = (settings) =>
  requestDeal("/races", { ...settings, host_starts: settings.seats !== 1 });

/** @param {NewRace} settings */
export async function startRace(settings) {
  await takeSeat(await createRace(settings), { ready: settings.seats === 1 });
}

/** What a race that follows this one has, unless somebody changes it. @param {Race} race @returns {Choices} */
export const choicesOf = ({ settings, known_deal, policy, series }) => ({
  ...settings,
  // A race on a chosen deal stores `deal: "any"`, which its players did not ask for.
  deal: known_deal && settings.deal === "any" ? "fair" : settings.deal,
  listed: settings.listed && policy.seating === "open",
  rated: policy.rated && policy.seating === "open",
  first_to: series.first_to,
});

/** @param {string} id @returns {Promise<Race>} */
export const loadRace = (id) => request("GET", `/races/${id}`);

/** @param {string} game */
export const startPractice = (game) => startRace({ game, ...PRACTICE });

/** @param {string} game @param {string} level */
export async function raceBot(game, level) {
  const race = await createRace({ game });
  await joinRace(race);
  await addBot(race, level);
  await visit(race, { ready: true });
}

/** @param {{id: string}} race @param {string} level */
export const addBot = ({ id }, level) =>
  requestAsPlayer("POST", `/races/${id}/bots`, { body: { level } });

/** @param {{id: string}} race */
export const joinRace = ({ id }) => requestAsPlayer("POST", `/races/${id}/join`);

/** @param {{id: string}} race @param {{ready?: boolean}} [options] */
export async function takeSeat(race, options) {
  await joinRace(race);
  await visit(race, options);
}

/**
 * Go to a race's page. It settles only if Back restores this page, so the button that led there
 * stays busy and a second click makes no second race.
 * @param {{id: string}} race @param {{ready?: boolean}} [options]
 */
export function visit({ id }, { ready = false } = {}) {
  goTo(`/r/${id}${ready ? READY_AT_ONCE : ""}`);
  return new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

/** @param {Race} race */
const isSeated = ({ seats }) => seats.some(({ player }) => player === playerId());

/** @param {Race} race */
export const isHost = ({ host }) =>
  host !== null && [host.player, host.owner].includes(playerId() ?? "");

/** A teacher or a streamer, whom no button seats unasked. @param {Race} race */
const onlyHosts = (race) => isHost(race) && !isSeated(race);

/** Whether the server takes this player's word for a rematch. @param {Race} race */
export function mayAskForRematch(race) {
  const { regulars, left_out } = race.lobby;
  return isSeated(race) || isHost(race) || [...regulars, ...left_out].includes(playerId() ?? "");
}

/** @param {Race} race */
export const rematchButton = (race) =>
  actionButton(
    race.series.winner ? "Start a new series" : "Rematch",
    async () => enterRematch(race, await requestRematch(race)),
    "primary",
  );

/** @param {Race} race */
export const newDealButton = (race) =>
  actionButton("New deal", () => startAnother(race), "primary");

/** A lobby that a page makes is its host's to start. Only the host may say so. @param {Race} race */
async function requestRematch(race) {
  const path = `/races/${race.id}/rematch`;
  const lax = race.settings.seats > 1 && !race.lobby.host_starts;
  const makesIt = lax && (!race.host || isHost(race)) && !(await loadRace(race.id)).rematch;
  if (!makesIt) return requestDeal(path);
  return requestDeal(path, { host_starts: true }).catch((error) => {
    // A rival asked first, and is the host.
    if (error.reason !== "settings_for_host") throw error;
    return requestDeal(path);
  });
}

/** @param {Race} race @param {Race} next Its rematch. */
export const enterRematch = (race, next) =>
  next.status !== "waiting" || onlyHosts(race) ? visit(next) : joinOrWatch(next);

/** Whoever is refused a seat goes there all the same, where the lobby says why. @param {Race} next */
export async function joinOrWatch(next) {
  await joinRace(next).catch((error) => {
    if (!(error instanceof ApiError && [403, 409].includes(error.status))) throw error;
  });
  const bots = next.seats.filter(({ level }) => level).length;
  return visit(next, { ready: bots === next.settings.seats - 1 });
}

/** The same terms on a fresh deal, in the same series if there is one. @param {Race} race */
export async function startAnother(race) {
  const after = race.status === "finished" ? race.id : race.series.previous;
  const next = after && mayAskForRematch(race) ? await latestRematch(after) : null;
  if (next && race.settings.seats > 1) {
    const reserved = next.lobby.reservations.some(({ player }) => player === playerId());
    return reserved && next.status === "waiting" ? joinOrWatch(next) : enterRematch(race, next);
  }
  if (next?.status === "waiting") return takeSeat(next, { ready: true });
  const choices = choicesOf(race);
  return onlyHosts(race) && choices.seats > 1
    ? visit(await createRace(choices))
    : startRace(choices);
}

/**
 * From an old result it goes past the rematches that have been played. Null if one of them is not
 * this player's to ask for.
 * @param {string} id @returns {Promise<Race | null>}
 */
async function latestRematch(id) {
  /** @type {Race | null} */
  const next = await requestDeal(`/races/${id}/rematch`).catch((error) => {
    if (error.reason !== "rematch_for_racers") throw error;
    return null;
  });
  return next?.status === "finished" ? latestRematch(next.id) : next;
}
