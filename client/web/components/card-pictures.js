/** Draws the cards that a page has left room for. */

import { cardElement } from "../board/index.js";

export function drawPictures() {
  for (const room of document.querySelectorAll("[data-lone-card]")) {
    room.replaceWith(cardElement(room.getAttribute("data-lone-card") ?? ""));
  }
}
