/** The scores of the racer, the leader and the nearest rival, as progress bars. */

import { Lead } from "../../components/lead.js";
import { progressBar, setProgress } from "../../components/progress-bar.js";
import { finishLine, progress, racerOf, rank, scoredAt } from "../../components/racers.js";
import { raceType } from "../../features/registry.js";
import { el, fill, setText } from "../../lib/dom.js";
import { ordinal, raceTime } from "../../lib/format.js";
import { colourOf, nameElement, nameText } from "../../lib/names.js";
import { sound } from "../../lib/sound.js";
import { cardsHome } from "../../rules/table.js";

/** @import { Merit } from "../../components/racers.js" */
/** @import { Seat } from "../../net/messages.js" */
/** @import { Play } from "./index.js" */

/** @typedef {Merit & Pick<Seat, "seat" | "name" | "home">} Runner */
/** @typedef {Runner & {place: number}} Placed */

const ROWS = 3;
const LEAD_HOLDS_MS = 1200;

/** @param {Play} play */
export function createRivals(play) {
  const { session } = play;
  const line = finishLine(session.game);
  const withRivals = raceType(session.race).rivals?.(session, play.signal);
  const rows = Array.from({ length: ROWS }, createRow);
  const element = el("ul", { class: "play-rivals", "aria-label": "The race" });
  /** @type {Placed[]} Best first. */
  let order = [];
  /** @type {Placed} */
  let you = { ...racerOf(session.seat), place: 1 };
  const lead = new Lead();

  /** @param {Runner} runner */
  const called = (runner) => (runner === you ? "You" : nameText(runner, session.race.seats));

  function announceLead() {
    const [[first], before] = [order, lead.seat];
    if (!lead.changed(order, session.now(), LEAD_HOLDS_MS) || first.status === "won") return;
    play.announce(`${called(first)} ${first === you ? "lead" : "leads"}.`);
    if (before !== null && first === you) sound("lead");
    else if (before === you.seat) sound("overtaken");
  }

  return {
    element,
    update() {
      const { race, seat } = session;
      const rivals = race.seats.filter((rival) => rival !== seat).map(racerOf);
      const ranked = rank([predicted(session), ...rivals]);
      order = withRivals?.(ranked[0]).map((each) => ({ ...each, scoredAt: 0 })) ?? ranked;
      order.sort((a, b) => a.place - b.place);
      you = /** @type {Placed} */ (order.find((runner) => runner.seat === seat.seat));
      announceLead();
      const shown = [you, ...nearestRivals(order, you).sort((a, b) => a.seat - b.seat)];
      if (element.children.length !== shown.length) {
        fill(
          element,
          rows.slice(0, shown.length).map((each) => each.element),
        );
      }
      shown.forEach((runner, index) => {
        const label = () => (runner === you ? "You" : nameElement(runner, race.seats));
        rows[index].show(runner, label, progress(runner, line), runner.seat === lead.seat);
      });
    },
    place: () => (order.length > 1 ? `${ordinal(you.place)} of ${order.length}` : null),
    describe: () =>
      order
        .filter((runner) => runner === you || nearestRivals(order, you).includes(runner))
        .map((runner) => `${called(runner)}: ${runner.home} home, ${runner.score} points.`)
        .join(" "),
  };
}

/**
 * Your seat ahead of the server. A score that it has yet to confirm counts as made just now.
 * @param {Play["session"]} session @returns {Runner}
 */
function predicted(session) {
  const { seat, position, race } = session;
  const elapsed = session.now() - (race.starts_at ?? 0);
  const scoredMs = position.score === seat.score ? seat.scored_ms : elapsed;
  const home = cardsHome(position.table);
  return { ...seat, score: position.score, home, scoredAt: scoredAt(scoredMs) };
}

/** The leader, and whoever is next to you in the order. @param {Runner[]} order @param {Runner} you */
function nearestRivals(order, you) {
  const place = order.indexOf(you);
  const wanted = [order[0], order[place - 1], order[place + 1], order[place + 2]];
  return [...new Set(wanted)].filter((runner) => runner && runner !== you).slice(0, ROWS - 1);
}

function createRow() {
  const who = el("span", { class: "who" });
  const bar = progressBar();
  const figure = el("span", { class: "figure number" });
  const element = el("li", {}, who, bar, figure);
  let labelled = "";
  return {
    element,
    /** @param {Runner} runner @param {() => Node | string} label @param {number} share @param {boolean} leads */
    show({ seat, name, status, score, time_ms }, label, share, leads) {
      if (labelled !== `${seat} ${name}`) {
        labelled = `${seat} ${name}`;
        Object.assign(element.dataset, { seat, colour: colourOf(seat) });
        fill(who, label());
      }
      const won = status === "won";
      element.classList.toggle("leads", leads);
      element.classList.toggle("out", !won && status !== "racing");
      setProgress(bar, share);
      setText(figure, won ? raceTime(time_ms ?? 0) : String(score));
    },
  };
}
