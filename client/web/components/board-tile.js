/** One racer's board, under its name and score. */

import { createBoard } from "../board/index.js";
import { el, setText } from "../lib/dom.js";
import { colourOf, nameText } from "../lib/names.js";
import { iconButton, setIcon } from "./icons.js";
import { createRacerRow } from "./racer-row.js";
import { ending } from "./racers.js";

/** @import { Game } from "../rules/piles.js" */
/** @import { Racer } from "./racers.js" */

/** @typedef {{picked: boolean, enlarged: boolean, animate: boolean}} ShowOptions */

/** @param {Game} game @param {{onPick(seat: number): void, onEnlarge(seat: number): void}} actions */
export function createBoardTile(game, { onPick, onEnlarge }) {
  /** @type {Racer | null} */
  let shown = null;
  const row = createRacerRow(game, { onPick });
  const enlarge = iconButton("enlarge", "Enlarge", () => shown && onEnlarge(shown.seat));
  const box = el("div.tile-board");
  const outcome = el("p.tile-outcome.small.bold.optional", { "aria-hidden": "true" });
  const element = el("div.tile", { role: "group" }, row.element, enlarge, box, outcome);
  const board = createBoard(box, game);
  return {
    element,
    /** @param {Racer} racer @param {Racer[]} all @param {ShowOptions} options */
    show(racer, all, { picked, enlarged, animate }) {
      const { seat, status, faces, mark } = racer;
      const sameRacer = shown?.seat === seat;
      const name = nameText(racer, all);
      if (element.getAttribute("aria-label") !== name) element.setAttribute("aria-label", name);
      if (!sameRacer) Object.assign(element.dataset, { seat, colour: colourOf(seat) });
      if (element.dataset.status !== status) element.dataset.status = status;
      element.classList.toggle("picked", picked);
      row.show(racer, all, picked);
      setIcon(enlarge, enlarged ? "shrink" : "enlarge", enlarged ? "Show the others" : "Enlarge");
      setText(outcome, ending(racer));

      box.hidden = !racer.board;
      const same = shown?.board === racer.board && shown.faces === faces && shown.mark === mark;
      if (racer.board && !same)
        board.show(racer.board, { faces, mark, animate: animate && sameRacer });
      shown = racer;
    },
    destroy() {
      board.destroy();
      element.remove();
    },
  };
}
