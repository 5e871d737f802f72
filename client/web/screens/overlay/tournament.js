/** A tournament on an overlay, between its races: the table, the latest matches or the podium. */

import { namesIn } from "../../components/tournament/names.js";
import {
  countdownText,
  isOver,
  isRacing,
  pointsText,
  roundTitle,
} from "../../components/tournament/words.js";
import { el, find, setText } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { redraw } from "../../lib/redraw.js";
import { leading, showClock } from "./frame.js";

/** @import { Names } from "../../components/tournament/names.js" */
/** @import { Match, Row, Tournament } from "../../net/tournament-view.js" */
/** @import { Options } from "./frame.js" */

const PODIUM = 3;

/** @param {HTMLElement} list @param {Options} options @returns {(t: Tournament, now: number) => void} */
export function mountTable(list, options) {
  /** @type {Tournament | null} */
  let drawn = null;
  return (t, now) => {
    setText(find("h1"), t.name);
    setText(find("#field"), titleOf(t));
    showClock({
      time: t.next_round_at ? countdownText(t.next_round_at - now) : "",
      note: noteOf(t),
    });
    if (t !== drawn) redraw(list, rowsOf(t, options));
    drawn = t;
  };
}

/** @param {Tournament} t */
function titleOf(t) {
  if (isOver(t)) return t.status === "finished" ? "The podium" : "";
  if (!t.round) return plural(t.entrants, "entrant");
  const title = roundTitle(t, t.round);
  return isRacing(t) || t.format === "knockout" ? title : `After ${title.toLowerCase()}`;
}

/** @param {Tournament} t */
function noteOf(t) {
  if (isOver(t)) return t.status === "finished" ? "Finished" : "Cancelled";
  if (t.paused) return "Paused";
  return isRacing(t) ? "Dealing…" : `Next: ${roundTitle(t, t.round + 1)}`;
}

/** @param {Tournament} t @param {Options} options */
function rowsOf(t, { rows, player }) {
  const names = namesIn(t);
  if (t.format === "knockout" && t.round && !isOver(t)) {
    const matches = t.matches
      .filter(({ round }) => round === t.round)
      .sort((a, b) => b.players.length - a.players.length);
    const pinned = (/** @type {Match} */ match) => match.players.some((p) => p.player === player);
    return leading(matches, rows, pinned).map((match) => matchRow(match, names));
  }
  const shown = t.standings.filter(
    (row) =>
      row.status !== "removed" && (!isOver(t) || row.place <= PODIUM || row.player === player),
  );
  return leading(shown, rows, (row) => row.player === player).map((row) => tableRow(t, row, names));
}

/** @param {Tournament} t @param {Row} row @param {Names} names */
function tableRow(t, { place, player, points, final_place }, names) {
  // A final's places are not in the order of the points.
  const scored = t.format === "points" && t.round > 0 && !final_place;
  return el(
    "li.line",
    t.round > 0 && el("span.place", { "data-place": place }, place),
    el("span.bold", names.element(player)),
    scored && el("strong", pointsText(points)),
  );
}

/** @param {Match} match @param {Names} names */
function matchRow({ players, wins, winner, decided_by }, names) {
  const [first, second] = players.map(({ player }) =>
    el("span", { class: player === winner ? "bold highlight" : "" }, names.element(player)),
  );
  const unplayed = decided_by === "bye" || decided_by === "forfeit";
  return el("li.line", first, el("strong", unplayed ? decided_by : wins.join("–")), second);
}
