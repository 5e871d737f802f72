/** Replaces each `[data-lone-card]` placeholder with its card. */

import { cardElement } from "../board/index.js";

export function drawPictures() {
  for (const placeholder of document.querySelectorAll("[data-lone-card]")) {
    const card = cardElement(placeholder.getAttribute("data-lone-card") ?? "");
    card.toggleAttribute("data-stays", placeholder.hasAttribute("data-stays"));
    placeholder.replaceWith(card);
  }
}
