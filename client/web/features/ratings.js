/** What a rated race did to its racers' ratings. */

import { loadingSection } from "../components/loading-section.js";
import { runOf } from "../components/report.js";
import { request } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { signed } from "../lib/format.js";
import { nameElement, nameText } from "../lib/names.js";

/** @import { Feature } from "../components/hooks.js" */
/** @import { RaceReport } from "../components/report.js" */
/** @import { LoadedSession } from "../net/session.js" */

/**
 * @typedef {{
 *   player: string, before: number, after: number, provisional: boolean, notes: string[],
 * }} RatingChange
 */

/** @type {Feature} */
export const ratings = {
  resultSections: ({ session, report, signal }) =>
    session.race.rated ? [loadingSection(() => ratingChanges(session, report), signal)] : [],
};

/** @param {LoadedSession} session @param {RaceReport | null} report */
async function ratingChanges({ race: { id, seats }, seat: own }, report) {
  /** @type {{ratings: RatingChange[]}} */
  const { ratings } = await request("GET", `/races/${id}/ratings`);
  /** @param {string} player */
  const seatOf = (player) => seats.find((each) => each.player === player) ?? seats[0];
  const rows = ratings.map(({ player, before, after, provisional }) => {
    const seat = seatOf(player);
    const name = nameElement(seat, seats);
    const sign = after > before ? "up" : after < before && "down";
    return el(
      "li.line",
      runOf(report, seat.seat)?.has_profile ? el("a.person", { href: `/p/${player}` }, name) : name,
      provisional && el("span.muted.small", "provisional"),
      el("strong", after),
      el("span.change.bold", { "data-sign": sign }, signed(after - before)),
    );
  });
  // A racer reads about their own rating, and anybody else about each.
  const explanations = ratings
    .filter(({ player, notes }) => notes.length && (!own || own.player === player))
    .map(({ player, notes }) =>
      el("p.muted.small", !own && `${nameText(seatOf(player), seats)}: `, notes.join(" ")),
    );
  return [
    el("ul.rating-changes.number.full-names", { "aria-label": "Ratings" }, rows),
    ...explanations,
  ];
}
