/** Draws the cards that a page has left room for. */

import { cardElement } from "../board/render/cards.js";

export function drawPictures() {
  for (const room of document.querySelectorAll("[data-lone-card]")) {
    room.replaceWith(cardElement(room.getAttribute("data-lone-card") ?? ""));
  }
}
