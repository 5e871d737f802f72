/** A race's settings, in words. */

import { duration } from "../lib/format.js";

/** @import { Race } from "../net/messages.js" */

const DEALS = { fair: "Fair deal", easy: "Easy deal", hard: "Hard deal", any: "Plain shuffle" };
const UNDO = { off: "No undo", safe: "Safe undo", free: "Free undo" };

/**
 * @param {{settings: Omit<Race["settings"], "seats">, known_deal: boolean, rated: boolean,
 *   number: number | null, reveal?: Race["reveal"]}} race
 */
export function termsOf({ settings, known_deal, rated, number, reveal }) {
  const numbered = reveal?.number ?? number;
  const known = numbered ? `Known deal #${numbered}` : "Known deal";
  return [
    ...(rated ? ["Rated"] : []),
    known_deal ? known : DEALS[settings.deal],
    duration(settings.time_limit_s),
    UNDO[settings.undo],
    ...(settings.listed ? ["Public"] : []),
  ];
}

/** What the first win means for the others. Null if it cuts nobody off. @param {Race} race */
export function cutOffOf({ settings: { seats, after_win_s, time_limit_s } }) {
  if (seats === 1 || after_win_s >= time_limit_s) return null;
  if (after_win_s === 0) return "The first win ends the race.";
  return `After the first win, the others get ${duration(after_win_s)} to finish.`;
}

/** What else a racer should know before the start. @param {Race} race */
export function caveatsOf({ settings, known_deal }) {
  if (settings.seats === 1) return [];
  return [
    "Whoever runs out of time can play on alone, as practice.",
    settings.watch === "live"
      ? "Spectators see the boards live, so a racer could watch from another window."
      : "Boards are sealed: until the end, everybody else sees only your progress.",
    ...(known_deal
      ? ["Whoever made this race chose its deal, and may have played it before."]
      : []),
  ];
}
