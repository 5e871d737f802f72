/** The server's verdict on a race against a ghost, in words. */

import { LEVEL, lead, startedFrom } from "../../components/margins.js";
import { plural, raceTime } from "../../lib/format.js";
import { ghostName, outcome } from "./ghost.js";

/** @import { RivalVerdict } from "../../components/hooks.js" */
/** @import { FinishedRun } from "../../components/margins.js" */
/** @import { GhostReport, GhostVerdict } from "./ghost.js" */

/** @param {GhostReport} report @returns {RivalVerdict | null} */
export function ghostVerdict({ against, opening_moves }) {
  if (!against) return null;
  const { ghost, place, ghost_place } = against;
  const verb = place > 1 ? "Lost to" : ghost_place > 1 ? "Beat" : "Tied with";
  return {
    place,
    rival: { ...ghost, place: ghost_place, badge: "ghost" },
    summary: `${verb} ${ghostName(ghost)}`,
    headline: (who, run) => headline(who, run, against, opening_moves),
  };
}

/** @param {string} who @param {FinishedRun} run @param {GhostVerdict} verdict @param {number} opening @returns {[string, string]} */
function headline(who, run, { ghost, place, ghost_place }, opening) {
  const ending = run.status === "stopped" ? "stopped" : "ran out of time";
  const own =
    run.status === "won"
      ? `got home in ${raceTime(run.time_ms)}`
      : `${ending} on ${plural(run.score, "point")}`;
  const runs = `${who} ${own}, and the ghost ${outcome(ghost)}.`;
  if (place === ghost_place) {
    return [`${who} tied with ${ghostName(ghost)}`, `${runs}${startedFrom(opening)}`];
  }
  const [verb, by] = place === 1 ? ["beat", lead(run, ghost)] : ["lost to", lead(ghost, run)];
  return [
    `${who} ${verb} ${ghostName(ghost)}${by ? ` by ${by}` : ""}`,
    `${runs}${by ? "" : ` ${LEVEL}`}${startedFrom(opening)}`,
  ];
}
