/** A finished race in a headline and a sentence or two. */

import { LEVEL, lead, startedFrom } from "../../components/margins.js";
import { runOf } from "../../components/report.js";
import { raceType, verdictOf } from "../../features/registry.js";
import { ordinal, plural, raceTime } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";
import { deckSize } from "../../rules/piles.js";

/** @import { FinishedRun } from "../../components/margins.js" */
/** @import { RaceReport } from "../../components/report.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { Game } from "../../rules/piles.js" */

/** @typedef {[headline: string, detail: string]} Words */

/**
 * Without the report it claims nothing that the report could contradict.
 * @param {Game} game @param {Race} race @param {RaceReport | null} report @param {number | null} you @returns {Words}
 */
export function headlineOf(game, race, report, you) {
  const standings = race.standings ?? [];
  const [best, next] = standings;
  const who = best.seat === you ? "You" : nameText(best, race.seats);
  const verdict = verdictOf(race, report);
  if (verdict) return verdict.headline(who, best);
  if (!next) return alone(game, who, best, race, report);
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

/** @param {Game} game @param {string} who @param {FinishedRun} run @param {Race} race
 * @param {RaceReport | null} report @returns {Words} */
function alone(game, who, run, race, report) {
  const start = startedFrom(report?.opening_moves ?? 0);
  const detail = `${run.home} of ${deckSize(game)} cards home, for ${plural(run.score, "point")}.${start}`;
  if (run.status !== "won") {
    return [run.status === "stopped" ? `${who} stopped` : "Time ran out", detail];
  }
  const time = raceTime(run.time_ms);
  const wholeDeal = report?.opening_moves === 0;
  return [`${who} ${raceType(race).soloWin?.(time, wholeDeal) ?? `won in ${time}`}`, detail];
}

/** @param {FinishedRun} best @param {FinishedRun} next */
function margin(best, next) {
  const by = lead(best, next);
  return by ? `The lead was ${by}.` : LEVEL;
}
