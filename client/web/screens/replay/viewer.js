/** A replay on screen: the boards, the chart, the controls and the moves. It needs no server. */

import { createBoardGrid } from "../../components/board-grid.js";
import { createLiveStandings } from "../../components/live-standings.js";
import { byPlace } from "../../components/racers.js";
import { el, fill, setText } from "../../lib/dom.js";
import { nameElement } from "../../lib/names.js";
import { openBoard } from "../../rules/dealing.js";
import { pilesOf } from "../../rules/piles.js";
import { createChart } from "./chart.js";
import { createControls, keyHelp, listenForKeys } from "./controls.js";
import { createMoveList, spoken } from "./move-list.js";
import { racersAt } from "./timeline.js";

/** @import { Board } from "../../rules/table.js" */
/** @import { Cause, Playback } from "./playback.js" */
/** @import { Frame } from "./timeline.js" */

/** @typedef {{title?: string, tools?: Element[], notice?: Element, aside?: Element[]}} Extras */

/** Beyond this speed a card would not land before the next one left. */
const FASTEST_ANIMATED = 4;

/** @type {WeakMap<Frame, Board>} The same object each time, so that a tile sees no change. */
const openBoards = new WeakMap();

/** @param {Playback} playback @param {Extras} [extras] */
export function createViewer(playback, { title = "Replay", tools = [], notice, aside = [] } = {}) {
  const { game, runs } = playback.timeline;
  const life = new AbortController();
  const favourites = runs.map(({ seat }) => seat);
  /** @param {number} seat */
  const pick = (seat) => playback.pick(seat);
  /** @param {number} seat */
  function enlarge(seat) {
    playback.pick(seat);
    playback.set({ enlarged: !playback.enlarged });
  }

  const boards = createBoardGrid(game, { onPick: pick, onEnlarge: enlarge });
  const standings = runs.length > 1 ? createLiveStandings(game, { onPick: pick }) : null;
  const chart = createChart(playback);
  const controls = createControls(playback);
  const moves = createMoveList(playback);
  /** @type {HTMLInputElement} */
  const faceUp = el("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => playback.set({ faceUp: faceUp.checked }),
  });
  const hidesCards = pilesOf(game).some(({ faces }) => faces.includes("d"));
  const whose = el("h3.replay-whose");
  const said = el("p.visually-hidden", { role: "status" });
  const element = el(
    "section.replay.felt.rounded.grid",
    { "aria-label": title, tabindex: -1, "data-racers": runs.length },
    el(
      "div.replay-view",
      el(
        "header.row",
        el("h2", title),
        hidesCards && el("label.check.small", faceUp, "Face-down cards"),
        tools,
      ),
      notice,
      boards.element,
      el("div.replay-controls", chart.plot, controls.elements),
    ),
    el("div.replay-side", standings?.element, chart.legend, whose, aside, moves.element, keyHelp()),
    said,
  );

  /** @param {Cause} cause */
  function draw(cause) {
    const { moment, run, enlarged, speed } = playback;
    const racers = byPlace(
      racersAt(runs, moment).map((racer, index) => {
        return {
          ...racer,
          faces: playback.faceUp ? facesOf(runs[index].frames[racer.moves]) : null,
        };
      }),
    );
    const animate = cause === "stepped" || (cause === "played" && speed <= FASTEST_ANIMATED);
    moves.update();
    standings?.show(racers, { picked: run.seat, animate });
    boards.show({ racers, favourites, picked: run.seat, enlarged, animate });
    chart.update();
    controls.update();
    faceUp.checked = playback.faceUp;
    if (whose.dataset.seat !== `${run.seat}`) {
      whose.dataset.seat = `${run.seat}`;
      fill(whose, standings ? ["Moves of ", nameElement(run, runs)] : "Moves");
    }
    if (cause === "stepped" && !moves.element.contains(document.activeElement)) {
      setText(said, `${playback.move}. ${spoken(run.frames, playback.move)}`);
    }
  }

  // On a phone the boards lie above whatever chose their position.
  element.addEventListener("click", ({ target }) => {
    const seeks = target instanceof Element && target.closest("[data-seeks]");
    if (seeks) boards.element.scrollIntoView({ block: "nearest" });
  });
  playback.subscribe(draw, life.signal);
  listenForKeys(playback, element, life.signal);
  return {
    element,
    /** @param {Element} parent */
    openIn(parent) {
      fill(parent, element);
      draw("jumped");
    },
    close() {
      life.abort();
      playback.pause();
      boards.destroy();
      element.remove();
    },
  };
}

/** @param {Frame} frame */
function facesOf(frame) {
  const faces = openBoards.get(frame) ?? openBoard(frame);
  openBoards.set(frame, faces);
  return faces;
}
