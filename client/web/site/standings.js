/** A finished race in words, and as a table. */

import { el, svg } from "../lib/dom.js";
import { clock, ordinal, plural, raceTime } from "../lib/format.js";
import { lane, nameElement, nameText } from "../lib/names.js";

/** @import { Race, Standing } from "../race/messages.js" */

const PACK = 52;

/** @param {Race} race @param {Standing[]} standings @param {number | null} you */
export function verdict(race, standings, you) {
  const [best, next] = standings;
  const own = standings.find(({ seat }) => seat === you);
  const who = best === own ? "You" : nameText(best, race.seats);
  const cards = `${best.home} of ${PACK} cards home, for ${plural(best.score, "point")}.`;
  const won = best.status === "won";
  if (!next && won) return [`${who} won in ${raceTime(best.time_ms)}`, cards];
  if (!next) return [best.status === "stopped" ? `${who} stopped` : "Time ran out", cards];
  if (next.place === 1) return ["A dead heat", "First place is shared."];
  const yours = own && own !== best ? `You came ${ordinal(own.place)}. ` : "";
  if (won) return [`${who} won in ${raceTime(best.time_ms)}`, `${yours}${margin(best, next)}`];
  return [`${who} won on points`, `${yours}Nobody got every card home. ${margin(best, next)}`];
}

/** @param {Standing} best @param {Standing} next */
function margin(best, next) {
  if (next.status === "won") {
    const digits = next.time_ms - best.time_ms < 100 ? 3 : 1;
    return `The lead was ${((next.time_ms - best.time_ms) / 1000).toFixed(digits)} seconds.`;
  }
  if (best.status === "won") return `The lead was ${plural(PACK - next.home, "card")}.`;
  if (best.score === next.score) return "The scores are level, so the first to get there wins.";
  return `The lead was ${plural(best.score - next.score, "point")}.`;
}

/** Each player's wins in a series, this race included, as the server will count them.
 * @param {Race} race @param {Standing[]} standings */
function tallyAfter({ tally }, [best, next]) {
  return next?.place > 1 ? { ...tally, [best.player]: (tally[best.player] ?? 0) + 1 } : tally;
}

/** @param {Race} race @param {Standing[]} standings @param {number | null} you */
export function standingsTable(race, standings, you) {
  const series = Object.keys(race.tally).length > 0;
  const tally = tallyAfter(race, standings);
  const columns = ["Place", "Racer", "Time", "Score", ...(series ? ["Wins"] : [])];
  const rows = standings.map((standing) =>
    el(
      "tr",
      { "data-lane": lane(standing.seat), "aria-current": standing.seat === you && "true" },
      el("td", {}, el("span", { class: "place", "data-place": standing.place }, standing.place)),
      el("th", { scope: "row" }, racer(race, standing, you), track(standing)),
      el("td", {}, ending(standing)),
      el("td", {}, standing.score),
      series && el("td", {}, tally[standing.player] ?? 0),
    ),
  );
  return el(
    "table",
    { class: "standings number", "aria-label": "Standings" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        columns.map((column) => el("th", { scope: "col" }, el("span", {}, column))),
      ),
    ),
    el("tbody", {}, rows),
  );
}

/** @param {Race} race @param {Standing} standing @param {number | null} you */
function racer({ seats }, standing, you) {
  const { hinted, level } = seats.find(({ seat }) => seat === standing.seat) ?? {};
  const name = nameElement(standing, seats);
  return el(
    "div",
    { class: "racer" },
    level ? name : el("a", { href: `/p/${standing.player}` }, name),
    standing.seat === you && el("span", { class: "badge" }, "you"),
    hinted && el("span", { class: "badge" }, "used a hint"),
  );
}

/** @param {Standing} standing */
function track({ home }) {
  return el(
    "div",
    { class: "home-track small muted" },
    svg(
      "svg",
      { viewBox: `0 0 ${PACK} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("rect", { width: home, height: 1 }),
    ),
    `${home} home`,
  );
}

/** @param {Standing} standing */
function ending({ status, time_ms }) {
  if (status === "won") return el("strong", {}, raceTime(time_ms));
  const how = status === "stopped" ? "stopped" : "time up";
  return el("span", { class: "muted" }, clock(time_ms), " ", el("small", {}, how));
}
