/** How a score came about, for any racer of a finished race. */

import { runOf } from "../../components/report.js";
import { el, fill } from "../../lib/dom.js";
import { nameText } from "../../lib/names.js";

/** @import { RaceReport, ScoreParts } from "../../components/report.js" */
/** @import { Race } from "../../net/messages.js" */

/** @type {[keyof ScoreParts, string][]} */
const LABELS = [
  ["home", "Cards brought home"],
  ["turned_up", "Cards turned up"],
  ["undos", "Undos"],
  ["seconds_left", "Seconds left at the win"],
];

/** It starts with the viewer's own score, or else the best. @param {Race} race @param {RaceReport} report @param {number | null} you */
export function breakdown({ standings, seats }, report, you) {
  const racers = standings ?? [];
  const rows = el("tbody");
  /** @type {HTMLSelectElement} */
  const whose = el(
    "select",
    { "aria-label": "Whose score", onchange: show },
    racers.map((racer) => el("option", { selected: racer.seat === you }, nameText(racer, seats))),
  );

  function show() {
    const { seat, score } = racers[whose.selectedIndex];
    const parts = runOf(report, seat)?.parts;
    const lines = LABELS.map(([name, label]) => {
      const { count = 0, each = 0 } = parts?.[name] ?? {};
      return (
        (name === "home" || count > 0) && row(label, `${count} × ${minus(each)}`, count * each)
      );
    });
    fill(rows, lines, row("Score", "", score));
  }
  show();
  return el(
    "section.breakdown.small",
    el(
      "div.row.spread",
      el("h2", { id: "breakdown" }, "How the score came about"),
      racers.length > 1 && whose,
    ),
    el("table.number", { "aria-labelledby": "breakdown" }, rows),
    report.opening_moves > 0 &&
      el("p.muted", "It includes the cards that were played before the start."),
  );
}

/** @param {string} label @param {string} sum @param {number} points */
const row = (label, sum, points) =>
  el("tr", el("th", { scope: "row" }, label), el("td.muted", sum), el("td", minus(points)));

/** With a true minus sign. @param {number} number */
const minus = (number) => `${number}`.replace("-", "−");
