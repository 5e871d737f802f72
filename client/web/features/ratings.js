/** What a rated race did to its racers' ratings. */

import { loadingSection } from "../components/loading-section.js";
import { runOf } from "../components/report.js";
import { request } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { signed } from "../lib/format.js";
import { nameElement } from "../lib/names.js";

/** @import { Feature } from "../components/hooks.js" */
/** @import { RaceReport } from "../components/report.js" */
/** @import { Race } from "../net/messages.js" */

/** @typedef {{player: string, before: number, after: number, provisional: boolean}} RatingChange */

/** @type {Feature} */
export const ratings = {
  resultSections: ({ session: { race }, report, signal }) =>
    race.rated ? [loadingSection(() => ratingChanges(race, report), signal)] : [],
};

/** @param {Race} race @param {RaceReport | null} report */
async function ratingChanges({ id, seats }, report) {
  /** @type {{ratings: RatingChange[]}} */
  const { ratings } = await request("GET", `/races/${id}/ratings`);
  const rows = ratings.map(({ player, before, after, provisional }) => {
    const seat = seats.find((each) => each.player === player) ?? seats[0];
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
  return [el("ul.rating-changes.number.full-names", { "aria-label": "Ratings" }, rows)];
}
