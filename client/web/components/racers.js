/** Racers as the standings and the boards show them. Pure. */

import { raceTime } from "../lib/format.js";

/** @import { Seat } from "../net/messages.js" */
/** @import { Board } from "../rules/table.js" */

/**
 * @typedef {Pick<Seat, "status" | "score" | "time_ms"> & {hurried?: boolean, noWin?: boolean}} RunState
 *   `hurried` is for a bot that was fast-forwarded, whose time is not shown.
 *   `noWin` is for a run from a position or against a ghost, where getting home is not winning,
 *   and for a time that a rival can still beat.
 * @typedef {RunState & Pick<Seat, "seat" | "name" | "bot" | "place" | "home" | "moves" | "board">
 *   & {ready?: boolean, away?: boolean, faces?: Board | null, mark?: string | null}} Racer
 */

/** Best first, by the server's places. @template {{place: number, seat: number}} Entry @param {Entry[]} racers */
export const byPlace = (racers) => [...racers].sort((a, b) => a.place - b.place || a.seat - b.seat);

/** How near a racer is to winning, from 0 to 1. @param {RunState} racer @param {number} line */
export const progress = ({ status, score }, line) => (status === "won" ? 1 : score / line);

/** @param {RunState} racer */
export const gotHome = ({ noWin }) => (noWin ? "Finished" : "Won");

/** How a run ended, or nothing while it goes on. @param {RunState} racer */
export function ending(racer) {
  const { status, time_ms, hurried } = racer;
  if (status === "won" && hurried) return "Fast-forwarded";
  if (status === "won")
    return gotHome(racer) + (time_ms === null ? "" : ` in ${raceTime(time_ms)}`);
  if (status === "stopped") return "Stopped";
  return status === "timed_out" ? "Time up" : "";
}

/** A racer of the last race who has no seat in its rematch, by their reservation's status. */
export const ABSENCES = { held: "not here yet", declined: "sits out", opened: "did not come" };

/** @param {{ready?: boolean, away?: boolean}} racer */
export function readiness({ ready, away }) {
  if (away) return ready ? "ready, but away" : "away";
  return ready ? "ready" : "not ready";
}
