/** The table: places, names, and the points of each round. */

import { icon } from "../../components/icons.js";
import { finalPlace, inPoints, isOver, pointsText } from "../../components/tournament/words.js";
import { el } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { command, unseen } from "./parts.js";

/** @import { Row, Tournament } from "../../net/tournament-view.js" */
/** @import { Names } from "../../components/tournament/names.js" */

export const SCORING =
  "A point for making a move, one for each rival beaten, and ½ for each who is level. " +
  "Ties go to more deals solved, then the higher total score.";

/** Until a round has counted, everybody is level. @param {Tournament} tournament */
const hasResults = ({ standings }) =>
  standings.some(({ rounds }) => rounds.some((points) => points !== null));

/** The viewer's own row goes last if it is not among them. @param {Tournament} tournament */
export function withOwnRow({ standings, you }) {
  const own = you?.standing;
  const missing = own?.place && !standings.some(({ player }) => player === own.player);
  return missing ? [...standings, own] : standings;
}

/**
 * @param {Tournament} t @param {Row[]} rows @param {Names} names
 * @param {{removable?: boolean}} [options]
 */
export function table(t, rows, names, { removable = false } = {}) {
  const ranked = hasResults(t);
  const byRound = t.format === "points" && t.round > 0;
  const withFinal = t.standings.some(finalPlace);
  const numbers = t.standings[0]?.rounds.map((_, index) => `${index + 1}`) ?? [];

  /** @param {Row} row */
  function line(row) {
    const own = row.player === t.you?.standing.player;
    return el(
      "tr",
      { "data-own": own, "data-out": row.status !== "in" },
      ranked && el("td", el("span.place", { "data-place": row.place }, row.place)),
      el(
        "th",
        { scope: "row" },
        el(
          "div.row",
          names.element(row.player),
          own && el("span.badge.good", "you"),
          status(t, row),
        ),
        (ranked || row.seed !== null) && el("small.muted", details(t, row)),
      ),
      byRound &&
        el(
          "td.cup-by-round",
          sheet([...roundPoints(row), ...(withFinal ? [finalPlace(row) ?? "–"] : [])]),
        ),
      ranked && el("td.number.bold", pointsText(row.points)),
      removable && el("td.cup-remove", row.status !== "removed" && removeButton(row, names)),
    );
  }

  const heading = (/** @type {(Node | string)[]} */ ...content) =>
    el("th", { scope: "col" }, content);
  const head = el(
    "tr",
    ranked && heading(unseen("Place")),
    heading("Entrant"),
    byRound &&
      el(
        "th.cup-by-round",
        { scope: "col" },
        unseen("Points in rounds "),
        sheet([...numbers, ...(withFinal ? ["Final"] : [])]),
      ),
    ranked && el("th.number", { scope: "col" }, t.format === "points" ? "Points" : "Wins"),
    removable && heading(unseen("Remove")),
  );
  return el(
    "table.cup-table.data",
    { "aria-label": t.round ? "Standings" : "Entrants" },
    el("thead", { class: t.round ? null : "visually-hidden" }, head),
    el("tbody", rows.map(line)),
  );
}

/** @param {Row} row */
const roundPoints = ({ rounds }) => rounds.map((each) => (each === null ? "–" : pointsText(each)));

/** What breaks a tie, and on a phone also the rounds. @param {Tournament} t @param {Row} row */
function details(t, row) {
  if (t.format === "knockout") return [`Seed ${row.seed}`];
  const final = finalPlace(row) ? `, final ${finalPlace(row)}` : "";
  return [
    el("span.cup-in-short", `By round: ${roundPoints(row).join(", ")}${final} `),
    `${row.solved} solved · score ${row.score.toLocaleString("en")}`,
  ];
}

/** One cell for all rounds, so that twenty of them can wrap. @param {string[]} entries */
const sheet = (entries) =>
  el(
    "span.cup-sheet.number",
    entries.flatMap((entry) => [el("span", entry), " "]),
  );

/** @param {Tournament} t @param {Row} row */
function status(t, { status, out }) {
  if (status !== "in") return el("span.badge", { "data-status": status }, status);
  return out && t.format === "knockout" && !isOver(t) && el("span.badge", "out");
}

/** @param {Row} row @param {Names} names */
function removeButton({ player }, names) {
  const label = `Remove ${names.text(player)}`;
  const attributes = { "data-player": player, "aria-label": label, title: label };
  return command("remove", icon("close"), "quiet small", attributes);
}

/** To paste into a message. @param {Tournament} t The whole of it. @param {Names} names @param {string} url */
export function tableAsText(t, names, url) {
  const ranked = hasResults(t);
  const lines = t.standings.map((row) => {
    const notes = [
      finalPlace(row) && `${finalPlace(row)} in the final`,
      row.status !== "in" && row.status,
    ];
    const total = t.format === "knockout" ? plural(row.points, "win") : inPoints(row.points);
    const figures = [ranked && total, ...notes].filter(Boolean).join(", ");
    return `${ranked ? `${row.place}. ` : ""}${names.text(row.player)}${figures && `: ${figures}`}`;
  });
  return [t.name, ...lines, url].join("\n");
}
