/** The race at a glance: a colourOf for you and for the rivals who matter most, run by score. */

import { racerOf, rank, scoredAt } from "../../components/racers.js";
import { raceType } from "../../features/registry.js";
import { el, fill, setText } from "../../lib/dom.js";
import { ordinal, raceTime } from "../../lib/format.js";
import { colourOf, nameElement, nameText } from "../../lib/names.js";
import { sound } from "../../lib/sound.js";
import { wonBoard } from "../../rules/playing.js";
import { cardsHome, score } from "../../rules/table.js";

/** @import { Merit } from "../../components/racers.js" */
/** @import { Seat } from "../../net/messages.js" */
/** @import { Play } from "./index.js" */

/** @typedef {Merit & Pick<Seat, "seat" | "name" | "home">} Runner */
/** @typedef {Runner & {place: number}} Placed */

const LANES = 3;
/** A lead counts once it has lasted this long, so that a close race does not nag. */
const LEAD_HOLDS_MS = 1200;

/** @param {Play} play */
export function createRivals(play) {
  const { session } = play;
  const { table } = session.position;
  const finishLine = score({ ...table, piles: wonBoard(table.piles) });
  const withRivals = raceType(session.race).rivals?.(session, play.signal);
  const lanes = Array.from({ length: LANES }, createLane);
  const element = el("ul", { class: "play-track", "aria-label": "The race" });
  /** @type {Placed[]} Best first. */
  let order = [];
  /** @type {Placed} */
  let you = { ...racerOf(session.seat), place: 1 };
  /** @type {{seat: number, since: number} | null} */
  let ahead = null;
  /** @type {number | null} */
  let leader = null;

  /** @param {Runner} runner */
  const called = (runner) => (runner === you ? "You" : nameText(runner, session.race.seats));

  function nudge() {
    const [first, second] = order;
    if (!second || second.place === 1) ahead = null;
    else if (ahead?.seat !== first.seat) ahead = { seat: first.seat, since: session.now() };
    if (!ahead || ahead.seat === leader || session.now() - ahead.since < LEAD_HOLDS_MS) return;
    const concernsYou = leader !== null && (first === you || leader === you.seat);
    leader = ahead.seat;
    if (first.status === "won") return;
    play.announce(`${called(first)} ${first === you ? "lead" : "leads"}.`);
    if (concernsYou) sound(first === you ? "lead" : "overtaken");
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
      nudge();
      const shown = [you, ...rivalsThatMatter(order, you).sort((a, b) => a.seat - b.seat)];
      if (element.children.length !== shown.length) {
        fill(
          element,
          lanes.slice(0, shown.length).map((each) => each.element),
        );
      }
      shown.forEach((runner, index) => {
        const label = () => (runner === you ? "You" : nameElement(runner, race.seats));
        lanes[index].show(runner, label, runner.score / finishLine, runner.seat === leader);
      });
    },
    place: () => (order.length > 1 ? `${ordinal(you.place)} of ${order.length}` : null),
    describe: () =>
      order
        .filter((runner) => runner === you || rivalsThatMatter(order, you).includes(runner))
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
function rivalsThatMatter(order, you) {
  const place = order.indexOf(you);
  const wanted = [order[0], order[place - 1], order[place + 1], order[place + 2]];
  return [...new Set(wanted)].filter((runner) => runner && runner !== you).slice(0, LANES - 1);
}

function createLane() {
  const who = el("span", { class: "who" });
  const rail = el("span", { class: "rail" }, el("span", { class: "runner" }));
  const figure = el("span", { class: "figure number" });
  const element = el("li", {}, who, rail, figure);
  let labelled = "";
  return {
    element,
    /** @param {Runner} runner @param {() => Node | string} label @param {number} share @param {boolean} leads */
    show({ seat, name, status, score, time_ms }, label, share, leads) {
      if (labelled !== `${seat} ${name}`) {
        labelled = `${seat} ${name}`;
        Object.assign(element.dataset, { seat, colourOf: colourOf(seat) });
        fill(who, label());
      }
      const won = status === "won";
      element.classList.toggle("leads", leads);
      element.classList.toggle("out", !won && status !== "racing");
      rail.style.setProperty("--run", String(won ? 1 : Math.max(0, Math.min(share, 1))));
      setText(figure, won ? raceTime(time_ms ?? 0) : String(score));
    },
  };
}
