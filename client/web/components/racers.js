/** Who stands where, at any moment of a race. Pure. */

import { raceTime } from "../lib/format.js";
import { wonTable } from "../rules/playing.js";
import { score } from "../rules/table.js";

/** @import { Seat } from "../net/messages.js" */
/** @import { Game } from "../rules/piles.js" */
/** @import { Board } from "../rules/table.js" */

/**
 * @typedef {Pick<Seat, "status" | "score" | "time_ms"> & {scoredAt: number, hurried?: boolean, noWin?: boolean}} Merit
 *   `scoredAt` says when the score last changed, as the function of that name gives it.
 *   `hurried` is for a bot that was fast-forwarded, whose time is not shown.
 *   `noWin` is for a run from a position or against a ghost, where getting home is not winning.
 * @typedef {Merit & Pick<Seat, "seat" | "home" | "moves" | "board">
 *   & {ready?: boolean, away?: boolean, faces?: Board | null, mark?: string | null}} Racer
 * @typedef {Racer & {place: number}} Ranked
 * @typedef {Pick<Seat, "seat" | "name" | "bot" | "level">[]} Roster
 *   It is a new array only when a name has changed.
 */

/**
 * A change of score in the first millisecond still comes after none at all.
 * @param {number | null} scoredMs The time from the start to the last change, if there was one.
 */
export const scoredAt = (scoredMs) => (scoredMs === null ? 0 : scoredMs + 1);

/** @param {Seat} seat */
export const racerOf = (seat) => ({ ...seat, scoredAt: scoredAt(seat.scored_ms) });

/**
 * Winners by time, then the rest by score and by who had it first. This is the browser's only copy
 * of the server's rule in `race/standings.py`, and a test holds the two together.
 * @param {Merit} a @param {Merit} b
 */
export function byMerit(a, b) {
  const [aWon, bWon] = [a.status === "won", b.status === "won"];
  if (aWon && bWon) return (a.time_ms ?? 0) - (b.time_ms ?? 0);
  return Number(bWon) - Number(aWon) || b.score - a.score || a.scoredAt - b.scoredAt;
}

/**
 * Best first, and level racers by seat. Shared places run 1, 1, 3.
 * @template {Merit & {seat: number}} Entry
 * @param {Entry[]} racers @returns {(Entry & {place: number})[]}
 */
export function rank(racers) {
  let place = 1;
  const order = [...racers].sort((a, b) => byMerit(a, b) || a.seat - b.seat);
  return order.map((racer, index) => {
    if (index && byMerit(order[index - 1], racer)) place = index + 1;
    return { ...racer, place };
  });
}

/** The score of a won table, before the time bonus. @param {Game} game */
export const finishLine = (game) => score(wonTable(game));

/** How near a racer is to winning, from 0 to 1. @param {Merit} racer @param {number} line */
export const progress = ({ status, score }, line) =>
  status === "won" ? 1 : Math.max(0, score / line);

/** @param {Merit} racer */
export const gotHome = ({ noWin }) => (noWin ? "Finished" : "Won");

/** How a run ended, or nothing while it goes on. @param {Merit} racer */
export function ending(racer) {
  const { status, time_ms, hurried } = racer;
  if (status === "won" && hurried) return "Fast-forwarded";
  if (status === "won")
    return gotHome(racer) + (time_ms === null ? "" : ` in ${raceTime(time_ms)}`);
  if (status === "stopped") return "Stopped";
  return status === "timed_out" ? "Time up" : "";
}

/** @param {Roster} roster @param {number} number */
export const entrant = (roster, number) =>
  /** @type {Roster[number]} */ (roster.find(({ seat }) => seat === number));

/** @param {{ready?: boolean, away?: boolean}} racer */
export function readiness({ ready, away }) {
  if (away) return ready ? "ready, but away" : "away";
  return ready ? "ready" : "not ready";
}
