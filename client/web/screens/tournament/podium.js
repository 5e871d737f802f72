/** The first three places of a finished tournament. */

import { el } from "../../lib/dom.js";
import { ordinal } from "../../lib/format.js";

/** @import { Tournament } from "../../net/tournament-view.js" */
/** @import { Names } from "../../components/tournament/names.js" */

const MOST_ON_A_STEP = 3;

/** A place may be shared, and the next is then empty. @param {Tournament} t @param {Names} names */
export function podium(t, names) {
  const steps = [1, 2, 3].map((place) => {
    const rows = t.standings.filter((row) => row.place === place && row.status !== "removed");
    if (!rows.length) return null;
    return el(
      "li",
      { "data-step": place },
      el("strong.cup-step", ordinal(place)),
      rows.slice(0, MOST_ON_A_STEP).map(({ player }) => el("p.bold", names.element(player))),
      rows.length > MOST_ON_A_STEP && el("p.muted", "and others"),
    );
  });
  return el("ol.cup-podium.full-names", { "aria-label": "Podium" }, steps);
}
