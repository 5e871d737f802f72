/** Makes races, and takes the player to them. */

import { requestAsPlayer } from "../lib/api.js";
import { actionButton } from "../lib/feedback.js";
import { requestDeal } from "./deal-wait.js";

/** @import { Race, Settings } from "../net/messages.js" */

/** @typedef {Partial<Settings> & {game: string, seed?: string}} NewRace */

/** With this at the end of its address, a race's page presses Ready for its seated player. */
export const READY_AT_ONCE = "#ready";

/** Practice has a long time limit and free undo. @type {Partial<Settings>} */
const PRACTICE = { seats: 1, countdown_s: 0, time_limit_s: 3600, undo: "free" };

/** @param {NewRace} settings */
export const createRace = (settings) => requestDeal("/races", settings);

/** @param {NewRace} settings */
export async function startRace(settings) {
  await takeSeat(await createRace(settings), { ready: settings.seats === 1 });
}

/** The same terms on a fresh deal. @param {Race} race */
export async function startAnother(race) {
  const { settings, known_deal, status } = race;
  const next = status === "finished" && (await nextOfSeries(race));
  if (next) return takeSeat(next, { ready: settings.seats === 1 });
  // A race on a chosen deal stores `deal: "any"`, which its players did not ask for.
  return startRace({ ...settings, deal: known_deal ? "fair" : settings.deal });
}

/**
 * A rematch, which spectators and the overlay can follow. From an old result it goes past those
 * that have been played. Null if the series' last race is still under way.
 * @param {Race} race @returns {Promise<Race | null>}
 */
async function nextOfSeries({ id }) {
  const next = await requestDeal(`/races/${id}/rematch`);
  if (next.status === "finished") return nextOfSeries(next);
  return next.status === "waiting" ? next : null;
}

/** @param {string} game */
export const startPractice = (game) => startRace({ game, ...PRACTICE });

/** @param {string} game @param {string} level */
export async function raceBot(game, level) {
  const race = await createRace({ game });
  await requestAsPlayer("POST", `/races/${race.id}/join`);
  await addBot(race, level);
  await visit(race, { ready: true });
}

/** @param {{id: string}} race @param {string} level */
export const addBot = ({ id }, level) =>
  requestAsPlayer("POST", `/races/${id}/bots`, { body: { level } });

/** @param {{id: string}} race @param {{ready?: boolean}} [options] */
export async function takeSeat(race, options) {
  await requestAsPlayer("POST", `/races/${race.id}/join`);
  await visit(race, options);
}

/**
 * Go to a race's page. It settles only if Back restores this page, so the button that led there
 * stays busy and a second click makes no second race.
 * @param {{id: string}} race @param {{ready?: boolean}} [options]
 */
export function visit({ id }, { ready = false } = {}) {
  location.assign(`/r/${id}${ready ? READY_AT_ONCE : ""}`);
  return new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

/** @param {Race} race */
export const newDealButton = (race) =>
  actionButton("New deal", () => startAnother(race), "primary");

/** @param {Race} race */
export const rematchButton = (race) => actionButton("Rematch", () => playRematch(race), "primary");

/** @param {Race} race */
async function playRematch(race) {
  const next = await requestDeal(`/races/${race.id}/rematch`);
  const onlyBots = race.seats.filter(({ level }) => !level).length === 1;
  await (next.status === "waiting" ? takeSeat(next, { ready: onlyBots }) : visit(next));
}
