/** The table of a tournament whose record is valid. */

import { el } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { nameElement } from "../../lib/names.js";
import { dataTable } from "./verdicts.js";

/** @import { Fault } from "./verdicts.js" */

/**
 * @typedef {{id: string, name: string, format: string, created_at: number, commitment: string, rounds: number,
 *   races: number, known_deals: number[], void_rounds: number, ended_early: boolean}} Facts
 * @typedef {{place: number, player: string, name: string, bot: boolean, status: string, points: number,
 *   solved: number, score: number, final_place: number | null}} Row
 * @typedef {{valid: boolean, signed_by: string | null, standings: Row[] | null, error: Fault | null,
 *   tournament: Facts | null}} TournamentVerdict
 */

/** @param {Facts} facts @param {Row[]} rows @param {boolean} ours Whether this server signed it. */
export function tournamentResult(facts, rows, ours) {
  const link = el(
    "a",
    { href: `/t/${encodeURIComponent(facts.id)}` },
    "Open this tournament's page",
  );
  const points = facts.format === "knockout" ? "Wins" : "Points";
  // Entrants have no seats, so namesakes are told apart by their rows.
  const named = rows.map((row, seat) => ({ ...row, seat }));
  /** A removal explains a place that the points do not. @param {(typeof named)[number]} row */
  const entrant = (row) =>
    el(
      "span",
      nameElement(row, named),
      row.status === "removed" && [" ", el("span.badge", "removed")],
    );
  return el(
    "div.stack.gap-2",
    el("h3", el("bdi", facts.name)),
    el("p.muted.small", summaryOf(facts, rows)),
    dataTable(
      ["Place", "Entrant", points, "Score"],
      named.map((row) => [row.place, entrant(row), row.points, row.score]),
    ),
    el("p", "The lot's commitment is ", el("code", facts.commitment)),
    ours && el("p", link),
  );
}

/** The facts that affect what a table is worth. @param {Facts} facts @param {Row[]} rows */
function summaryOf({ created_at, rounds, races, known_deals, void_rounds, ended_early }, rows) {
  return [
    new Date(created_at).toLocaleDateString("en", { dateStyle: "long" }),
    plural(rounds, "round"),
    plural(races, "race"),
    rows.some((row) => row.final_place) && "the final gave the first places",
    known_deals.length && `deals known beforehand in round ${known_deals.join(", ")}`,
    void_rounds && plural(void_rounds, "void round"),
    ended_early && "ended early",
  ]
    .filter(Boolean)
    .join(" · ");
}
