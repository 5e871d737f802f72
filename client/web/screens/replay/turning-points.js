/** The turning points of a race. Pure. */

import { rank } from "../../components/racers.js";
import { isWon } from "../../rules/table.js";

/** @import { Merit } from "../../components/racers.js" */
/** @import { Frame, Run } from "./timeline.js" */

/** @typedef {{seat: number, move: number, frame: Frame}} TurningPoint A racer's command that mattered. */

/**
 * Each time that a racer passed the leader, and whose command did it: a leader can fall back by an
 * undo. The order is that of the standings, and the first to score passes nobody.
 * @param {Run[]} runs @returns {(TurningPoint & {leader: number})[]}
 */
export function leadChanges(runs) {
  const scorings = runs
    .flatMap(({ seat, frames }) =>
      frames.flatMap((frame, move) =>
        move && frame.score !== frames[move - 1].score ? [{ seat, move, frame }] : [],
      ),
    )
    .sort((a, b) => a.frame.seq - b.frame.seq);
  const latest = new Map(runs.map(({ seat, frames }) => [seat, frames[0]]));
  const changes = [];
  /** @type {number | null} */
  let leader = null;
  for (const turn of scorings) {
    latest.set(turn.seat, turn.frame);
    const [first, second] = rank([...latest].map(([seat, frame]) => meritOf(seat, frame)));
    if (second?.place === 1) continue;
    if (leader !== null && leader !== first.seat) changes.push({ ...turn, leader: first.seat });
    leader = first.seat;
  }
  return changes;
}

/** @param {number} seat @param {Frame} frame @returns {Merit & {seat: number}} */
function meritOf(seat, { table, at, score, scoredAt }) {
  return { seat, status: isWon(table) ? "won" : "racing", time_ms: at, score, scoredAt };
}

/**
 * The first command in which a run differs from a rival's. Null if one only went further, or
 * stopped.
 * @param {Run} run @param {Run} rival @returns {TurningPoint | null}
 */
export function divergence({ seat, frames }, rival) {
  const move = frames.findIndex((frame, index) => {
    const other = rival.frames[index];
    if (!other || frame.type === "stopped" || other.type === "stopped") return false;
    return frame.type !== other.type || frame.move !== other.move;
  });
  return move < 0 ? null : { seat, move, frame: frames[move] };
}
