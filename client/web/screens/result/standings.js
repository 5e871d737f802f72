/** A finished race as a table. */

import { progressBar } from "../../components/progress-bar.js";
import { runOf } from "../../components/report.js";
import { verdictOf } from "../../features/registry.js";
import { el } from "../../lib/dom.js";
import { clock, raceTime } from "../../lib/format.js";
import { colourOf, nameElement } from "../../lib/names.js";
import { deckSize } from "../../rules/piles.js";

/** @import { FinishedRun } from "../../components/margins.js" */
/** @import { RaceReport, RunReport } from "../../components/report.js" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Race, Standing } from "../../net/messages.js" */
/** @import { Game } from "../../rules/piles.js" */

const HURRIED = "fast-forwarded";

/** @param {Game} game @param {Race} race @param {RaceReport | null} report @param {number | null} you */
export function standingsTable(game, race, report, you) {
  const standings = race.standings ?? [];
  const verdict = verdictOf(race, report);
  const series = Object.keys(race.tally).length > 0;
  const tally = race.final_tally ?? race.tally;
  const columns = ["Place", "Racer", "Time", "Score", ...(series ? ["Wins"] : [])];
  const rows = standings.map((standing) => {
    const run = runOf(report, standing.seat);
    const place = verdict?.place ?? standing.place;
    const tr = row(
      game,
      {
        ...standing,
        place,
        hurried: run?.hurried,
        idled: race.host?.idled.includes(standing.seat),
      },
      racer(race, standing, run, you),
    );
    if (standing.seat === you) tr.setAttribute("aria-current", "true");
    if (series) tr.append(el("td", tally[standing.player] ?? 0));
    return tr;
  });
  if (verdict) {
    const rival = { ...verdict.rival, seat: 1 };
    rows.splice(
      verdict.place > 1 ? 0 : 1,
      0,
      row(game, rival, [nameElement(rival), badge(rival.badge)]),
    );
  }
  const headings = columns.map((column) => el("th", { scope: "col" }, el("span", column)));
  return el(
    "table.standings.number.full-names",
    { "aria-label": "Standings" },
    el("thead", el("tr", headings)),
    el("tbody", rows),
  );
}

/** @param {Game} game
 * @param {FinishedRun & {seat: number, place: number, hurried?: boolean, idled?: boolean,
 *   lag_ms?: number}} run
 * @param {Child[]} who */
function row(game, run, who) {
  const { seat, place, home, score, hurried } = run;
  return el(
    "tr",
    { "data-colour": colourOf(seat) },
    el("td", el("span.place", { "data-place": place }, place)),
    el(
      "th",
      { scope: "row" },
      el("div.racer.row", who, hurried && badge(HURRIED)),
      el("div.cards-home.small.muted", progressBar(home / deckSize(game)), `${home} home`),
    ),
    el("td", ending(run, hurried), lagRemark(run)),
    el("td", score),
  );
}

/** @param {string} text */
const badge = (text) => el("span.badge", text);

/** @param {Race} race @param {Standing} standing @param {RunReport | undefined} run @param {number | null} you */
function racer({ seats }, standing, run, you) {
  const { hinted, level } = seats.find(({ seat }) => seat === standing.seat) ?? {};
  const name = nameElement(standing, seats);
  const profile = { class: "person", href: `/p/${standing.player}` };
  return [
    run?.has_profile && !level ? el("a", profile, name) : name,
    standing.seat === you && badge("you"),
    hinted && badge("used a hint"),
  ];
}

/** Less than this would read "0.0 s". @param {{lag_ms?: number}} run */
export const hadLag = ({ lag_ms = 0 }) => lag_ms >= 50;

/** @param {{lag_ms?: number}} run */
const lagRemark = (run) =>
  hadLag(run) && [
    el("span.visually-hidden", ", "),
    el("small.muted.remark", `after ${((run.lag_ms ?? 0) / 1000).toFixed(1)} s for lag`),
  ];

/** @param {Pick<Standing, "status" | "time_ms"> & {idled?: boolean}} run @param {boolean} [hurried] */
function ending({ status, time_ms, idled }, hurried) {
  if (status === "won" && hurried) return el("span.muted", `(${clock(time_ms)})`);
  if (status === "won") return el("strong", raceTime(time_ms));
  const how = idled ? "idle" : status === "stopped" ? "stopped" : "time up";
  return el("span.muted", clock(time_ms), " ", el("small", how));
}
