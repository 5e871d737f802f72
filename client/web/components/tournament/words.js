/** A tournament's rounds, points and times, in words. Pure. */

import { ordinal, plural, timeLeft } from "../../lib/format.js";

/** @import { Row, Tournament } from "../../net/tournament-view.js" */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];
const DAY_MS = 24 * 3600 * 1000;

/** @param {Tournament} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** @param {Tournament} tournament */
export const isRacing = ({ rounds, round }) => rounds[round - 1]?.status === "running";

/** The leaders' heat, or the best seed's match, is first. @param {Tournament} tournament */
export const openRaces = ({ races }) =>
  races.filter(({ status }) => status === "open").sort((a, b) => a.group - b.group);

/** Whether somebody new may still enter. @param {Tournament} t */
export function takesEntrants(t) {
  const closed = t.format === "knockout" ? t.round > 0 : t.round === t.rounds.length;
  return !closed && !isOver(t);
}

/** Whether everybody races again after the latest round. @param {Tournament} t */
export const hasRoundForAll = (t) => t.format === "points" && t.rounds[t.round]?.final === false;

/** How many rounds a bracket has, also if it ended early. 0 until it is drawn. @param {Tournament} tournament */
export function bracketDepth({ matches }) {
  const last = matches.at(-1);
  return last ? last.round + Math.ceil(Math.log2(last.group + 1)) : 0;
}

/** "Round 2", "Semi-finals". @param {Tournament} t @param {number} round */
export function roundTitle(t, round) {
  if (t.format === "points" && t.rounds[round - 1]?.final) return "Final";
  return LAST_ROUNDS[bracketDepth(t) - round] ?? `Round ${round}`;
}

/** The same within a sentence: "round 2", "the semi-finals". @param {Tournament} t @param {number} round */
export function roundName(t, round) {
  const title = roundTitle(t, round);
  return `${LAST_ROUNDS.includes(title) ? "the " : ""}${title.toLowerCase()}`;
}

/** "Points · 3 rounds and a final of 4". @param {Tournament} tournament */
export function formatOf({ format, best_of, final, rounds }) {
  if (format === "knockout") return `Knockout${best_of > 1 ? ` · best of ${best_of}` : ""}`;
  const scoring = rounds.filter((round) => !round.final).length;
  const parts = [
    scoring && plural(scoring, "round"),
    scoring < rounds.length && `a final of ${final}`,
  ];
  return ["Points", parts.filter(Boolean).join(" and ")].filter(Boolean).join(" · ");
}

/** "2½". @param {number} points */
export const pointsText = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : `${points}`);

/** "1 point", "2½ points". @param {number} points */
export const inPoints = (points) => `${pointsText(points)} ${points === 1 ? "point" : "points"}`;

/** A finalist's place in the final. @param {Row} row */
export const finalPlace = ({ final_place }) => (final_place ? ordinal(final_place) : null);

/** "at 7:30 PM", or "on Friday, January 8 at 7:30 PM", in the device's zone. @param {number} at @param {number} now */
export function when(at, now) {
  const date = new Date(at);
  const hour = date.toLocaleTimeString("en", { hour: "numeric", minute: "2-digit" });
  const time = `at ${hour.replace(/\s/, "\u00a0")}`;
  if (date.toDateString() === new Date(now).toDateString()) return time;
  return `on ${date.toLocaleDateString("en", { weekday: "long", month: "long", day: "numeric" })} ${time}`;
}

/** "4:05", or "3 days". @param {number} ms */
export const countdownText = (ms) =>
  ms < 2 * DAY_MS ? timeLeft(ms) : plural(Math.round(ms / DAY_MS), "day");
