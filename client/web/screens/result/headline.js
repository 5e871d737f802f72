/** A finished race in a headline and a sentence or two. */

import { ghostName, outcome } from "../../features/ghosts/ghost.js";
import { ordinal, plural, raceTime } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";
import { runOf } from "../../components/report.js";
import { PACK_SIZE } from "../../rules/cards.js";

/** @import { Race, Standing } from "../../net/messages.js" */
/** @import { GhostVerdict, Report } from "../../components/report.js" */
/** @typedef {[headline: string, detail: string]} Words */
/** @typedef {Pick<Standing, "status" | "home" | "score" | "time_ms">} Run */

const LEVEL = "The scores are level, so the first to get there wins.";

/**
 * Without the report it claims nothing that the report could contradict.
 * @param {Race} race @param {Report | null} report @param {number | null} you @returns {Words}
 */
export function headlineOf(race, report, you) {
  const standings = race.standings ?? [];
  const [best, next] = standings;
  const who = best.seat === you ? "You" : nameText(best, race.seats);
  if (report?.against) return againstGhost(who, best, report.against, report.opening_moves);
  if (!next) return alone(who, best, race, report);
  if (next.place === 1) return ["A dead heat", "First place is shared."];
  const own = standings.find(({ seat }) => seat === you);
  const yours = own && own !== best ? `You came ${ordinal(own.place)}. ` : "";
  const hurried = [best, next].some(({ seat }) => runOf(report, seat)?.hurried);
  if (best.status !== "won") {
    return [`${who} won on points`, `${yours}Nobody got every card home. ${margin(best, next)}`];
  }
  if (runOf(report, best.seat)?.hurried) {
    return [`${who} won`, `${yours}The bot was fast-forwarded, so that nobody had to wait.`];
  }
  const byBot = race.seats.some(({ seat, level }) => seat === best.seat && level);
  const time = byBot && !report ? "" : ` in ${raceTime(best.time_ms)}`;
  return [`${who} won${time}`, `${yours}${hurried ? "" : margin(best, next)}`.trim()];
}

/** @param {string} who @param {Run} run @param {Race} race @param {Report | null} report @returns {Words} */
function alone(who, run, { kind }, report) {
  const start = startedFrom(report?.opening_moves ?? 0);
  const detail = `${run.home} of ${PACK_SIZE} cards home, for ${plural(run.score, "point")}.${start}`;
  if (run.status !== "won") {
    return [run.status === "stopped" ? `${who} stopped` : "Time ran out", detail];
  }
  const time = raceTime(run.time_ms);
  if (kind === "ghost") return [`${who} got home in ${time}`, detail];
  if (kind === "practice" && (start || !report)) {
    return [`${who} finished this practice in ${time}`, detail];
  }
  return [`${who} won in ${time}${kind === "daily" ? "" : ", in practice"}`, detail];
}

/** @param {string} who @param {Run} run @param {GhostVerdict} verdict @param {number} opening @returns {Words} */
function againstGhost(who, run, { ghost, place, ghost_place }, opening) {
  const gaveOut = run.status === "stopped" ? "stopped" : "ran out of time";
  const own =
    run.status === "won"
      ? `got home in ${raceTime(run.time_ms)}`
      : `${gaveOut} on ${plural(run.score, "point")}`;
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

/** @param {number} opening */
const startedFrom = (opening) =>
  opening ? ` Play began ${plural(opening, "move")} in, so this was not the whole deal.` : "";

/** @param {Run} best @param {Run} next */
function margin(best, next) {
  const by = lead(best, next);
  return by ? `The lead was ${by}.` : LEVEL;
}

/** Null at level scores. @param {Run} best @param {Run} next */
function lead(best, next) {
  if (next.status === "won") {
    const digits = next.time_ms - best.time_ms < 100 ? 3 : 1;
    return `${((next.time_ms - best.time_ms) / 1000).toFixed(digits)} seconds`;
  }
  if (best.status === "won") return plural(PACK_SIZE - next.home, "card");
  return best.score === next.score ? null : plural(best.score - next.score, "point");
}
