/** The series' score after this race, with those who sat it out. */

import { awaitSeries, contenders, inSeries, placeInSeries } from "../../components/series.js";
import { playerId } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { nameElement, nameText } from "../../lib/names.js";

/** @import { SeriesReport } from "../../components/series.js" */
/** @import { Race } from "../../net/messages.js" */

const MOST_SHOWN = 8;

/** @param {Race} race @param {AbortSignal} signal */
export function seriesTally(race, signal) {
  // Friends get the lasting link from their first race on.
  if (!inSeries(race) && !(race.host && race.seats.length > 1)) return null;
  const section = el("section.series-tally.stack.gap-2", { "aria-label": "Series" });
  const verdict = el("p.highlight");
  const list = el("ol.chips.row.number", { "aria-label": "Wins" });

  /** @param {SeriesReport | null} report */
  function draw(report) {
    const all = contenders(race, report);
    const winner = all.find(({ player }) => player === race.series.winner);
    const you = playerId();
    verdict.hidden = !winner;
    fill(
      verdict,
      winner && `${winner.player === you ? "You" : nameText(winner, all)} won the series.`,
    );
    const shown = all.filter(({ player }, index) => index < MOST_SHOWN || player === you);
    const chips = shown.map((each) =>
      el(
        "li.line",
        nameElement(each, all),
        each.seat >= race.settings.seats && el("small.muted", " sat out"),
        el("strong", ` ${each.wins}`),
      ),
    );
    const rest = all.length - shown.length;
    fill(list, chips, rest > 0 && el("li.muted", `and ${plural(rest, "other")}`));
  }

  const link = el("a", { href: `/s/${race.series.id}` }, "The whole series");
  fill(section, el("div.row.spread", el("h2", placeInSeries(race)), link), verdict, list);
  draw(null);
  awaitSeries(race, signal, draw);
  return section;
}
