/** The series' score in one line of the overlay. */

import { awaitSeries, contenders, inSeries } from "../../components/series.js";
import { setText } from "../../lib/dom.js";
import { nameText } from "../../lib/names.js";

/** @import { Contender, SeriesReport } from "../../components/series.js" */
/** @import { Race } from "../../net/messages.js" */

const MOST_NAMES = 4;

/** For one race. @param {HTMLElement} line @param {AbortSignal} signal @returns {(race: Race) => void} */
export function seriesScore(line, signal) {
  /** @type {SeriesReport | null | undefined} Undefined until it has been asked for. */
  let report;
  /** @type {Race | null} */
  let drawn = null;
  return (race) => {
    if (race === drawn) return;
    drawn = race;
    if (report === undefined) {
      report = null;
      awaitSeries(race, signal, (given) => {
        [report, drawn] = [given, null];
      });
    }
    const all = contenders(race, report);
    line.hidden = all.length < 2 || !(inSeries(race) || all[0].wins);
    if (!line.hidden) setText(line, inWords(all, race));
  };
}

/** @param {Contender[]} all @param {Race} race */
function inWords(all, { series, lobby }) {
  const name = (/** @type {Contender} */ each) => nameText(each, all);
  if (series.winner === all[0].player) {
    return `${name(all[0])} wins the series ${all[0].wins}–${all[1].wins}`;
  }
  if (all.length > 2) {
    const leaders = all.slice(0, MOST_NAMES);
    return leaders.map((each) => `${name(each)}\u00a0${each.wins}`).join(" · ");
  }
  // The two keep their sides as the lead changes, and before they have sat down again.
  const side = (/** @type {Contender} */ each) =>
    (lobby.reservations.find(({ player }) => player === each.player) ?? each).seat;
  const [left, right] = [...all].sort((a, b) => side(a) - side(b));
  return `${name(left)} ${left.wins}–${right.wins} ${name(right)}`;
}
