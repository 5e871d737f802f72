/** Verdicts, told plainly: what each proves, and what it does not. */

import { el } from "../../lib/dom.js";
import { plural, raceTime } from "../../lib/format.js";
import { nameElement } from "../../lib/names.js";
import { deckSize } from "../../rules/piles.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Named } from "../../lib/names.js" */
/** @import { Standing } from "../../net/messages.js" */
/** @import { Game } from "../../rules/piles.js" */
/** @import { Merits } from "../replay/timeline.js" */

/**
 * @typedef {{code: string, message: string, seq: number | null, race?: string | null}} Fault
 * @typedef {{valid: boolean, signed_by: string | null, standings: Standing[] | null, error: Fault | null,
 *   hurried?: number[], merits?: Merits}} Verdict
 * @typedef {{valid: boolean, won: boolean, home: number, score: number, error: Fault | null}} MovesVerdict
 * @typedef {{key: string, retired: boolean}} Key
 */

const LEGAL = {
  race: "The deal matches its commitment, every move is legal, and the result follows from the play.",
  tournament:
    "Every move of every race is legal, and the pairings and the table follow from the results.",
};
const SIGNS = { good: "✓", doubtful: "!", bad: "✕", none: "?" };

/**
 * @param {Pick<Verdict, "valid" | "signed_by" | "error">} verdict
 * @param {Key | undefined} ownKey This server's key, if it is the signer.
 * @param {keyof typeof LEGAL} kind
 */
export function recordVerdict({ valid, signed_by, error }, ownKey, kind) {
  const legal = LEGAL[kind];
  if (!valid) {
    // The fault of a tournament's race says by itself where it is.
    const where = error?.seq && !error.race ? `Event ${error.seq}: ` : "";
    return card(
      "bad",
      "Not valid",
      `${where}${error?.message}`,
      "Do not rely on the result that it states.",
    );
  }
  if (!signed_by) {
    const doubt = `But nobody has signed it, and anybody can make up a legal ${kind}. Nothing shows that it took place.`;
    return card("doubtful", "Legal, but not signed", legal, doubt);
  }
  const key = ["Signed with the key ", el("code", signed_by)];
  if (!ownKey) {
    const doubt = `This server does not know the key, and anybody can make one. Look for it at /api/v1/keys on the server where the ${kind} is said to have run.`;
    return card("doubtful", "Legal, and signed by another server", legal, doubt, key);
  }
  const retired = `The key has since been retired. If that was because it leaked, others could sign with it: compare with the ${kind}'s own page.`;
  return card(
    "good",
    "Valid, and signed by this server",
    `${legal} Nothing has been changed since this server signed it.`,
    ownKey.retired && retired,
    key,
  );
}

/** @param {MovesVerdict} verdict @param {Game | undefined} game Unknown if only the server could read the file. */
export function movesVerdict({ valid, won, home, score, error }, game) {
  const cards = game ? `${home} of ${deckSize(game)} cards` : plural(home, "card");
  const reached = `${cards} home, for ${plural(score, "point")}`;
  if (!valid) {
    return card(
      "bad",
      `Move ${error?.seq} is not legal`,
      error?.message,
      `Before it there were ${reached}.`,
    );
  }
  return card(
    "good",
    won ? "Legal, and it wins" : "Legal, but not a win",
    `The moves bring ${reached}, with no time bonus.`,
    "A list of moves does not show who played it, how fast, or whether they knew the cards.",
  );
}

/** @param {string} reason */
export const noVerdict = (reason) =>
  card("none", "This could not be checked", reason, "That says nothing about the race itself.");

/** @param {Verdict} verdict @param {Named[]} racers */
export function resultTable({ standings, hurried = [] }, racers) {
  const rows = (standings ?? []).map((standing) => {
    const { seat, place, status, time_ms, home, score } = standing;
    const outcome = status === "won" ? raceTime(time_ms) : `${home} home`;
    const remark = hurried.includes(seat) ? ", fast-forwarded" : "";
    return [place, nameElement(standing, racers), outcome + remark, score];
  });
  return dataTable(["Place", "Racer", "Result", "Score"], rows);
}

/** A place, a name, and then numbers. @param {string[]} headings @param {Child[][]} rows */
export function dataTable(headings, rows) {
  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  const row = (tag, cells) =>
    el(
      "tr",
      cells.map((cell, index) => el(tag, { class: index > 1 && "number" }, cell)),
    );
  return el(
    "table.data",
    { "aria-label": "Standings" },
    el("thead", row("th", headings)),
    el(
      "tbody",
      rows.map((cells) => row("td", cells)),
    ),
  );
}

/** @param {keyof typeof SIGNS} tone @param {string} heading @param {(Child | Child[])[]} paragraphs */
function card(tone, heading, ...paragraphs) {
  return el(
    "div.verdict.panel.stack.gap-2",
    { "data-tone": tone },
    el("h2.line.gap-3", el("span", { "aria-hidden": "true" }, SIGNS[tone]), heading),
    paragraphs.filter(Boolean).map((paragraph) => el("p", paragraph)),
  );
}
