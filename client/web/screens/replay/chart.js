/** Each racer's score over time, with the turning points marked. Pressing it seeks. */

import { el, fill, svg } from "../../lib/dom.js";
import { clock, outageLength, plural } from "../../lib/format.js";
import { colourOf, nameText } from "../../lib/names.js";
import { divergence, leadChanges } from "./turning-points.js";

/** @import { Playback } from "./playback.js" */
/** @import { Run } from "./timeline.js" */
/** @import { TurningPoint } from "./turning-points.js" */

/** So many racers have a colour. The rest of the field is grey. */
const FEATURED = 6;
/** A long run is thinned to this many steps across, which no screen tells apart. */
const WIDTH = 1000;
const HEIGHT = 100;

/** @param {Playback} playback */
export function createChart(playback) {
  const { runs, duration, outages } = playback.timeline;
  const [least, most] = rangeOf(runs);
  /** @param {number} at */
  const x = (at) => Math.round((at / duration) * WIDTH);
  /** @param {number} points */
  const y = (points) => Number((((most - points) / (most - least)) * HEIGHT).toFixed(1));
  const names = new Map(runs.map((run) => [run.seat, nameText(run, runs)]));
  const changes = leadChanges(runs);

  const lines = new Map(
    runs.map((run, index) => {
      const attributes = { d: pathOf(run, x, y, duration), "data-colour": colourOf(run.seat) };
      return [run, svg("path", { ...attributes, class: index < FEATURED && "featured" })];
    }),
  );
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Scores over time, from ${least} to ${most} points, without the time bonus`,
    },
    outages.map(([from, to]) => {
      const [left, right] = [from, to].map((at) => Math.min(x(at), WIDTH));
      return svg("rect", { x: left, width: right - left, height: HEIGHT });
    }),
    [...lines.values()].reverse(),
  );
  const marks = el("div", { "aria-hidden": "true" });
  const playhead = el("div.chart-playhead");
  const scale = el("span.chart-scale.muted", { "aria-hidden": "true" }, `${most} points`);
  const plot = el("div.score-chart", picture, scale, playhead, marks);
  const legend = el("div.chart-legend", { "data-seeks": true });

  /** @param {PointerEvent} event */
  function scrub({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    playback.seek(((clientX - left) / width) * duration);
  }
  plot.addEventListener("pointerdown", (event) => {
    if (event.button || marks.contains(/** @type {Node} */ (event.target))) return;
    plot.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") scrub(event);
  });
  // A finger may be about to scroll the page, so it seeks only once it slides sideways or lifts.
  for (const type of /** @type {const} */ (["pointermove", "pointerup"])) {
    plot.addEventListener(type, (event) => plot.hasPointerCapture(event.pointerId) && scrub(event));
  }

  /** @param {TurningPoint} turn */
  function visit({ seat, move }) {
    playback.pick(seat);
    playback.goTo(move);
  }

  /** @type {(kind: string, turn: TurningPoint, text: string, seat?: number) => HTMLElement} */
  function mark(kind, turn, text, seat = turn.seat) {
    const { at, points } = turn.frame;
    const title = `${clock(at)}: ${text}`;
    const onclick = () => visit(turn);
    const element = el("span", {
      "data-mark": kind,
      "data-colour": colourOf(seat),
      title,
      onclick,
    });
    element.style.left = `${(x(at) / WIDTH) * 100}%`;
    element.style.top = `${y(points)}%`;
    return element;
  }

  function nextLeadChange() {
    const { at, seq } = playback.moment;
    const next = changes.find(({ frame }) => frame.at > at || (frame.at === at && frame.seq > seq));
    visit(next ?? changes[0]);
  }

  /** @type {TurningPoint | null} */
  let diverged = null;
  const leads = legendButton("lead", nextLeadChange, plural(changes.length, "lead change"));
  const parts = legendButton("divergence", () => diverged && visit(diverged));
  leads.title = "Go to the next one";
  const gaps = outages.map(([from, to]) => {
    const label = `Server outage: ${outageLength(to - from)} from ${clock(from)}`;
    return legendButton("outage", () => playback.seek(from), label);
  });
  fill(legend, gaps, changes.length > 0 && leads, parts);

  function annotate() {
    const { run, reviews } = playback;
    const rival = runs.find((other) => other !== run);
    diverged = rival ? divergence(run, rival) : null;
    const divergedFrom = `Parted from ${rival && names.get(rival.seat)} at move ${diverged?.move}`;
    parts.hidden = !diverged;
    fill(
      parts,
      el("span", runs.length > 2 ? divergedFrom : `Play parted at move ${diverged?.move}`),
    );

    const losses = runs.flatMap(({ seat, frames }, index) => {
      const { outcome, lost_after: move } = reviews.get(seat) ?? {};
      if (outcome !== "thrown_away" || !move || (index >= FEATURED && seat !== run.seat)) return [];
      return mark("loss", { seat, move, frame: frames[move] }, `${names.get(seat)} loses the deal`);
    });
    const passes = changes.map((each) =>
      mark("lead", each, `${names.get(each.leader)} takes the lead`, each.leader),
    );
    fill(marks, passes, diverged && mark("divergence", diverged, divergedFrom), losses);

    for (const [other, line] of lines) line.classList.toggle("picked", other === run);
    picture.append(lines.get(run) ?? "");
  }

  /** @type {Pick<Playback, "run" | "reviews"> | null} */
  let annotated = null;
  return {
    plot,
    legend,
    update() {
      const { run, reviews, moment } = playback;
      if (annotated?.run !== run || annotated.reviews !== reviews) annotate();
      annotated = { run, reviews };
      playhead.style.transform = `translateX(${(moment.at / duration) * 100}%)`;
    },
  };
}

/** @param {string} kind @param {() => unknown} onclick @param {string} [label] */
const legendButton = (kind, onclick, label) =>
  el("button.button.quiet.small", { type: "button", "data-mark": kind, onclick }, label);

/** @param {Run[]} runs */
function rangeOf(runs) {
  let [least, most] = [Infinity, -Infinity];
  for (const { frames } of runs) {
    for (const { points } of frames)
      [least, most] = [Math.min(least, points), Math.max(most, points)];
  }
  return [least, Math.max(most, least + 10)];
}

/** @type {(run: Run, x: (at: number) => number, y: (points: number) => number, duration: number) => string} */
function pathOf({ frames, time_ms }, x, y, duration) {
  const steps = new Map(
    frames
      .filter((frame, i) => i && frame.points !== frames[i - 1].points)
      .map(({ at, points }) => [x(at), y(points)]),
  );
  const corners = [...steps].map(([across, down]) => `H${across}V${down}`).join("");
  return `M0 ${y(frames[0].points)}${corners}H${x(time_ms ?? duration)}`;
}
