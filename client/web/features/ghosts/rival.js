/** The ghost as a rival on the play screen, replayed from its recorded pace. */

import { keepTrying } from "../../lib/api.js";
import { ghostOf } from "./ghost.js";

/** @import { Rival } from "../../components/hooks.js" */
/** @import { LoadedSession } from "../../net/session.js" */
/** @import { Ghost } from "./ghost.js" */

/** `pace` has the time, the cards home and the score at each change. @typedef {{pace: number[][]}} Pace */

const GHOST_SEAT = 1;

/**
 * The server ranks the two only at the end. Until then their order changes when one passes the
 * other's score.
 * @param {LoadedSession} session @param {AbortSignal} signal @returns {(you: Rival) => Rival[]}
 */
export function followGhost(session, signal) {
  /** @type {(Ghost & Pace) | null} */
  let ghost = null;
  keepTrying(async () => {
    ghost = await ghostOf(session.race);
  }, signal);
  let [yourPlace, ghostPlace] = [1, 1];
  return (you) => {
    if (!ghost) return [you];
    const elapsed = session.elapsed();
    const [, home, score] = ghost.pace.findLast(([at]) => at <= elapsed) ?? ghost.pace[0];
    const status = elapsed >= ghost.time_ms ? ghost.status : "racing";
    const name = `${ghost.name}’s ghost`;
    if (score !== you.score) [yourPlace, ghostPlace] = you.score > score ? [1, 2] : [2, 1];
    return [
      { ...you, place: yourPlace },
      { ...ghost, seat: GHOST_SEAT, name, status, home, score, place: ghostPlace },
    ];
  };
}
