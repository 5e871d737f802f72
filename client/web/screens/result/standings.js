/** A finished race as a table. */

import { runOf } from "../../components/report.js";
import { verdictOf } from "../../features/registry.js";
import { el, svg } from "../../lib/dom.js";
import { clock, raceTime } from "../../lib/format.js";
import { colourOf, nameElement } from "../../lib/names.js";

/** @import { RivalVerdict } from "../../components/hooks.js" */
/** @import { RaceReport, RunReport } from "../../components/report.js" */
/** @import { Race, Standing } from "../../net/messages.js" */

const PACK = 52;
const HURRIED = "fast-forwarded";

/** @param {Race} race @param {RaceReport | null} report @param {number | null} you */
export function standingsTable(race, report, you) {
  const standings = race.standings ?? [];
  const verdict = verdictOf(race, report);
  const series = Object.keys(race.tally).length > 0;
  const tally = race.final_tally ?? race.tally;
  const columns = ["Place", "Racer", "Time", "Score", ...(series ? ["Wins"] : [])];
  const rows = standings.map((standing) => {
    const [run, place] = [runOf(report, standing.seat), verdict?.place ?? standing.place];
    return el(
      "tr",
      { "data-colourOf": colourOf(standing.seat), "aria-current": standing.seat === you && "true" },
      placeCell(place),
      el("th", { scope: "row" }, racer(race, standing, run, you), track(standing)),
      el("td", {}, ending(standing, run?.hurried)),
      el("td", {}, standing.score),
      series && el("td", {}, tally[standing.player] ?? 0),
    );
  });
  if (verdict) rows.splice(verdict.place > 1 ? 0 : 1, 0, rivalRow(verdict));
  return el(
    "table",
    { class: "standings number", "aria-label": "Standings" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        columns.map((column) => el("th", { scope: "col" }, el("span", {}, column))),
      ),
    ),
    el("tbody", {}, rows),
  );
}

/** @param {RivalVerdict} verdict */
function rivalRow({ rival }) {
  const who = el(
    "div",
    { class: "racer" },
    nameElement({ ...rival, seat: 0 }),
    badge(rival.badge),
    rival.hurried && badge(HURRIED),
  );
  return el(
    "tr",
    { "data-colourOf": colourOf(1) },
    placeCell(rival.place),
    el("th", { scope: "row" }, who, track(rival)),
    el("td", {}, ending(rival, rival.hurried)),
    el("td", {}, rival.score),
  );
}

/** @param {number} place */
const placeCell = (place) =>
  el("td", {}, el("span", { class: "place", "data-place": place }, place));

/** @param {string} text */
const badge = (text) => el("span", { class: "badge" }, text);

/** @param {Race} race @param {Standing} standing @param {RunReport | undefined} run @param {number | null} you */
function racer({ seats }, standing, run, you) {
  const { hinted, level } = seats.find(({ seat }) => seat === standing.seat) ?? {};
  const name = nameElement(standing, seats);
  return el(
    "div",
    { class: "racer" },
    run?.has_profile && !level ? el("a", { href: `/p/${standing.player}` }, name) : name,
    standing.seat === you && badge("you"),
    hinted && badge("used a hint"),
    run?.hurried && badge(HURRIED),
  );
}

/** @param {{home: number}} run */
function track({ home }) {
  return el(
    "div",
    { class: "home-track small muted" },
    svg(
      "svg",
      { viewBox: `0 0 ${PACK} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("rect", { width: home, height: 1 }),
    ),
    `${home} home`,
  );
}

/** @param {Pick<Standing, "status" | "time_ms">} run @param {boolean} [hurried] */
function ending({ status, time_ms }, hurried) {
  if (status === "won" && hurried) return el("span", { class: "muted" }, `(${clock(time_ms)})`);
  if (status === "won") return el("strong", {}, raceTime(time_ms));
  const how = status === "stopped" ? "stopped" : "time up";
  return el("span", { class: "muted" }, clock(time_ms), " ", el("small", {}, how));
}
