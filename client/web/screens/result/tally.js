/** The series' score after this race, with those who sat it out. */

import { awaitSeries, contenders, inSeries, placeInSeries } from "../../components/series.js";
import { playerId } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { nameElement, nameText } from "../../lib/names.js";

/** @import { SeriesReport } from "../../components/series.js" */
/** @import { Race } from "../../net/messages.js" */

const MOST_SHOWN = 8;

/** Null unless this race has decided its series. @param {Race} race */
export function seriesVerdict({ seats, series }) {
  const winner = seats.find(({ player }) => player === series.winner);
  if (!winner) return null;
  const who = winner.player === playerId() ? "You" : nameText(winner, seats);
  return el("p.notice.prominent", el("strong", `${who} won the series.`));
}

/** @param {Race} race @param {AbortSignal} signal */
export function seriesTally(race, signal) {
  // Friends get the lasting link from their first race on.
  if (!inSeries(race) && !(race.host && race.seats.length > 1)) return null;
  const section = el("section.series-tally.stack.gap-2", { "aria-label": "Series" });
  const list = el("ol.chips.row.number", { "aria-label": "Wins" });

  /** @param {SeriesReport | null} report */
  function draw(report) {
    const all = contenders(race, report);
    const you = playerId();
    const shown = all.filter(({ player }, index) => index < MOST_SHOWN || player === you);
    const chips = shown.map((each) =>
      el(
        "li.line",
        nameElement(each, all),
        el("strong", ` ${each.wins}`),
        each.seat >= race.settings.seats && el("small.muted", " (sat out)"),
      ),
    );
    const rest = all.length - shown.length;
    fill(list, chips, rest > 0 && el("li.muted", `and ${plural(rest, "other")}`));
  }

  const link = el("a", { href: `/s/${race.series.id}` }, "The whole series");
  fill(section, el("div.row.spread", el("h2", placeInSeries(race)), link), list);
  draw(null);
  awaitSeries(race, signal, draw);
  return section;
}
