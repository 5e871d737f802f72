/** A read-only, animated board that fills any box: for spectators, replays and rules pages. */

import { parseMove } from "../rules/moves.js";
import { describeBoard } from "./descriptions.js";
import { Renderer } from "./render/renderer.js";

/** @import { Game } from "../rules/piles.js" */
/** @import { Board } from "../rules/table.js" */

/**
 * @typedef {object} ShowOptions
 * @property {Board | null} [faces] The same board with every card named: face-down cards show through.
 * @property {boolean} [animate] Whether cards move to their new places. They do, unless told.
 * @property {string | null} [mark] A move that has just been played, to highlight.
 */

/** @param {HTMLElement} box It needs a size of its own. @param {Game} game */
export function createBoard(box, game) {
  const renderer = new Renderer(box, game);
  renderer.element.setAttribute("role", "img");
  renderer.element.setAttribute("aria-label", "An empty table");
  return {
    /** @param {Board} board @param {ShowOptions} [options] */
    show(board, { faces, animate = true, mark } = {}) {
      renderer.show(board, animate ? "move" : "none", faces ?? board);
      renderer.element.setAttribute("aria-label", describeBoard(game, board));
      const move = mark ? parseMove(mark) : null;
      renderer.highlight("marked", move ? renderer.top(move.target, move.count) : []);
    },
    destroy: () => renderer.destroy(),
  };
}
