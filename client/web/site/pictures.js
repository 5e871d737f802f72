/** Draws the example deals and lone cards that a page has left room for. */

import { find, pageData } from "../lib/dom.js";
import { createBoard } from "../table/board.js";
import { cardElement } from "../table/cards.js";

export function drawPictures() {
  for (const { game, board } of pageData()) {
    createBoard(find(`[data-deal="${game.id}"]`), game).show(board, { animate: false });
  }
  for (const room of document.querySelectorAll("[data-lone-card]")) {
    room.replaceWith(cardElement(room.getAttribute("data-lone-card") ?? ""));
  }
}
