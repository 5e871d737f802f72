/** The turning points of a race. Pure. */

/** @import { Frame, Run } from "./timeline.js" */

/** @typedef {{seat: number, move: number, frame: Frame}} TurningPoint A racer's command that mattered. */

/**
 * Each time that a racer passed the leader, and whose command did it: a leader can fall back by an
 * undo. The order is that of the standings, and the first to score passes nobody.
 * @param {Run[]} runs @returns {(TurningPoint & {leader: number})[]}
 */
export function leadChanges(runs) {
  const commands = runs
    .flatMap(({ seat, frames, merits }) =>
      frames.map((frame, move) => ({ seat, move, frame, merit: merits[move] })),
    )
    .sort((a, b) => a.frame.at - b.frame.at || a.frame.seq - b.frame.seq);
  const latest = new Map(runs.map(({ seat, merits }) => [seat, merits[0]]));
  const changes = [];
  /** @type {number | null} */
  let leader = null;
  for (const { merit, ...command } of commands) {
    if (!command.move || merit === latest.get(command.seat)) continue;
    latest.set(command.seat, merit);
    const best = Math.min(...latest.values());
    const [[first], tied] = [...latest].filter(([, each]) => each === best);
    if (tied) continue;
    if (leader !== null && leader !== first) changes.push({ ...command, leader: first });
    leader = first;
  }
  return changes;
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
