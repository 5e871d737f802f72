/** Lifted cards travel in one element, so that a frame of a drag costs the same for any run. */

import { el } from "../../lib/dom.js";
import { land } from "./animation.js";

/** @import { Point } from "./layout.js" */

export class DragLayer {
  #element = el("div.carried");
  /** @type {{cards: HTMLElement[], by: Point} | null} */
  #load = null;

  /** Hold cards `by` away from their places. @param {HTMLElement[]} cards @param {Point} by */
  carry(cards, by) {
    if (!this.#load) {
      cards.forEach(land);
      cards[0].before(this.#element);
      this.#element.append(...cards);
    }
    this.#load = { cards, by };
    this.#element.style.transform = `translate(${by.x}px, ${by.y}px)`;
  }

  /** Return the cards to their pile, and say where they were. */
  unload() {
    const load = this.#load;
    this.#load = null;
    if (load) this.#element.replaceWith(...load.cards);
    return load;
  }
}
