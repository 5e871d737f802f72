/** A ghost is a finished run that others race against. This describes one, and starts such a race. */

import { visit } from "../../components/races.js";
import { request, requestAsPlayer } from "../../lib/api.js";
import { plural, raceTime } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";

/** @import { RaceReport } from "../../components/report.js" */
/** @import { Race, SeatStatus } from "../../net/messages.js" */
/** @import { Pace } from "./rival.js" */

/**
 * @typedef {{
 *   id: string, url: string, name: string, bot: boolean, status: SeatStatus, home: number,
 *   score: number, time_ms: number, practice: boolean, opening_moves: number, hurried: boolean,
 * }} Ghost
 * @typedef {{ghost: Ghost, source: {race: string, seat: number}, place: number,
 *   ghost_place: number}} GhostVerdict
 * @typedef {{url: string, raced: number, beaten: number}} GhostTally
 * @typedef {RaceReport & {against?: GhostVerdict | null, challenges?: GhostTally | null}} GhostReport
 */

/** @param {Ghost} ghost */
export const ghostName = (ghost) => `the ghost of ${nameText({ ...ghost, seat: 0 })}`;

/** "won in 3:07.4", with any caveat, such as "in practice". @param {Ghost} ghost */
export function outcome(ghost) {
  if (ghost.opening_moves) return `${achievement(ghost)} from a practice position`;
  if (ghost.practice) return `${achievement(ghost)} in practice`;
  return ghost.hurried ? `${achievement(ghost)}, fast-forwarded` : achievement(ghost);
}

/** @param {Ghost} ghost */
export function achievement({ status, score, time_ms, opening_moves }) {
  if (status !== "won") return `scored ${plural(score, "point")}`;
  return `${opening_moves ? "finished" : "won"} in ${raceTime(time_ms)}`;
}

/** The ghost that a race is against. @param {Race} race @returns {Promise<Ghost & Pace>} */
export const ghostOf = ({ id }) => request("GET", `/races/${id}/pace`);

/** @param {string} ghost */
export const raceGhost = async (ghost) =>
  visit(await requestAsPlayer("POST", `/ghosts/${ghost}/races`));
