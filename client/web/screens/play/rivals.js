/** The scores of the racer, the leader and the nearest rival, as progress bars. */

import { Lead } from "../../components/lead.js";
import { progressBar, setProgress } from "../../components/progress-bar.js";
import { byPlace, progress } from "../../components/racers.js";
import { showSignal, signalBars } from "../../components/signal.js";
import { raceType } from "../../features/registry.js";
import { el, fill, setText } from "../../lib/dom.js";
import { ordinal, raceTime } from "../../lib/format.js";
import { colourOf, nameElement, nameText } from "../../lib/names.js";
import { sound } from "../../lib/sound.js";
import { cardsHome, fullScore } from "../../rules/table.js";

/** @import { Rival } from "../../components/hooks.js" */
/** @import { Named } from "../../lib/names.js" */
/** @import { Play } from "./index.js" */

const ROWS = 3;
const LEAD_HOLDS_MS = 1200;

/** @param {Play} play */
export function createRivals(play) {
  const { session } = play;
  const line = fullScore(session.game);
  const withRivals = raceType(session.race).rivals?.(session, play.signal);
  const rows = Array.from({ length: ROWS }, createRow);
  const element = el("ul.play-rivals", { "aria-label": "The race" });
  /** @type {Rival[]} Best first. */
  let order = [];
  /** @type {Rival} */
  let you = session.seat;
  const lead = new Lead();

  /** @param {Rival} racer */
  const called = (racer) => (racer === you ? "You" : nameText(racer, session.race.seats));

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
      const { race, seat, position } = session;
      // The score and the cards home are predicted. The place waits for the server.
      const own = { ...seat, score: position.score, home: cardsHome(position.table) };
      if (session.connectionState !== "open") own.round_trip_ms = null;
      order = byPlace(withRivals?.(own) ?? race.seats.map((each) => (each === seat ? own : each)));
      you = order.find((racer) => racer.seat === seat.seat) ?? own;
      announceLead();
      const shown = [you, ...nearestRivals(order, you).sort((a, b) => a.seat - b.seat)];
      const items = rows.slice(0, shown.length).map((row) => row.element);
      if (element.children.length !== items.length) fill(element, items);
      shown.forEach((racer, index) => {
        rows[index].show(
          racer,
          racer === you ? null : race.seats,
          progress(racer, line),
          racer.seat === lead.seat,
        );
      });
    },
    place: () => (order.length > 1 ? `${ordinal(you.place)} of ${order.length}` : null),
    describe: () =>
      order
        .filter((racer) => racer === you || nearestRivals(order, you).includes(racer))
        .map((racer) => `${called(racer)}: ${racer.home} home, ${racer.score} points.`)
        .join(" "),
  };
}

/** The leader, and whoever is next to you in the order. @param {Rival[]} order @param {Rival} you */
function nearestRivals(order, you) {
  const place = order.indexOf(you);
  const wanted = [order[0], order[place - 1], order[place + 1], order[place + 2]];
  return [...new Set(wanted)].filter((racer) => racer && racer !== you).slice(0, ROWS - 1);
}

function createRow() {
  const who = el("span.who");
  const bar = progressBar();
  const figure = el("span.figure.number");
  const signal = signalBars();
  const element = el("li", who, bar, figure);
  let labelled = "";
  return {
    element,
    /** @param {Rival} racer @param {Named[] | null} all Null for your own row.
 @param {number} share @param {boolean} leads */
    show(racer, all, share, leads) {
      const { seat, status, score, time_ms } = racer;
      const label = all ? `${seat} ${nameText(racer, all)}` : "You";
      if (labelled !== label) {
        labelled = label;
        Object.assign(element.dataset, { seat, colour: colourOf(seat) });
        fill(who, all ? nameElement(racer, all) : label, signal);
      }
      const won = status === "won";
      element.classList.toggle("leads", leads);
      element.classList.toggle("out", !won && status !== "racing");
      showSignal(signal, racer);
      setProgress(bar, share);
      setText(figure, won ? raceTime(time_ms ?? 0) : String(score));
    },
  };
}
