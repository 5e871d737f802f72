/** Who stands where, at any moment of a race. Pure. */

import { raceTime } from "../lib/format.js";
import { wonBoard } from "../rules/playing.js";
import { pilesOf, score, tableOf } from "../rules/table.js";

/** @import { Seat } from "../race/messages.js" */
/** @import { Board, Game } from "../rules/table.js" */

/**
 * @typedef {Pick<Seat, "status" | "score" | "time_ms"> & {scoredAt: number}} Merit
 *   `scoredAt` is when the score last changed, and 0 if it never has.
 * @typedef {Merit & Pick<Seat, "seat" | "home" | "moves" | "board">
 *   & {ready?: boolean, faces?: Board | null, mark?: string | null}} Racer
 * @typedef {Racer & {place: number}} Ranked
 * @typedef {Pick<Seat, "seat" | "name" | "bot" | "level">[]} Roster
 *   It is a new array only when a name has changed.
 */

/** Winners by time, then the rest by score and by who had it first. @param {Merit} a @param {Merit} b */
export function byMerit(a, b) {
  const [aWon, bWon] = [a.status === "won", b.status === "won"];
  if (aWon && bWon) return (a.time_ms ?? 0) - (b.time_ms ?? 0);
  return Number(bWon) - Number(aWon) || b.score - a.score || a.scoredAt - b.scoredAt;
}

/** Best first. Shared places run 1, 1, 3. @param {Racer[]} racers @returns {Ranked[]} */
export function rank(racers) {
  let place = 1;
  return racers.toSorted(byMerit).map((racer, index, order) => {
    if (index && byMerit(order[index - 1], racer)) place = index + 1;
    return { ...racer, place };
  });
}

/** The score of a won table, before the time bonus. @param {Game} game */
export function finishLine(game) {
  const empty = Object.fromEntries(pilesOf(game).map((pile) => [pile, []]));
  return score(tableOf(game, wonBoard(empty)));
}

/** How far along the track a racer is, from 0 to 1. @param {Merit} racer @param {number} line */
export const progress = ({ status, score }, line) =>
  status === "won" ? 1 : Math.max(0, score / line);

/** How a run ended, or nothing while it goes on. @param {Merit} racer */
export function ending({ status, time_ms }) {
  if (status === "won") return time_ms === null ? "Won" : `Won in ${raceTime(time_ms)}`;
  if (status === "stopped") return "Stopped";
  return status === "timed_out" ? "Time up" : "";
}

/** @param {Roster} roster @param {number} number */
export const entrant = (roster, number) =>
  /** @type {Roster[number]} */ (roster.find(({ seat }) => seat === number));
