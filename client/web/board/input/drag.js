/** Cards that follow a pointer, from where they were gripped, until they are dropped. */

import { movable } from "../../rules/legality.js";
import { FOUNDATIONS, isFoundation } from "../../rules/table.js";
import { dropTarget } from "./hit-testing.js";

/** @import { Hand } from "./actions.js" */
/** @import { Point } from "../render/layout.js" */

export class Drag {
  #hand;
  #source;
  #count;
  #head;
  #elements;
  /** @type {string | undefined} */
  #over;

  /** @param {Hand} hand @param {string} source @param {number} count */
  constructor(hand, source, count) {
    this.#hand = hand;
    this.#source = source;
    this.#count = count;
    this.#head = hand.table.piles[source].at(-count);
    this.#elements = hand.renderer.top(source, count);
  }

  /** Autoplay, a refusal or another tab may take the cards from under the pointer. */
  get holds() {
    const { table } = this.#hand;
    const inPlace = table.piles[this.#source].at(-this.#count) === this.#head;
    return inPlace && this.#count <= movable(table, this.#source);
  }

  /** @param {Point} by */
  moveBy(by) {
    const { renderer } = this.#hand;
    const { layout } = renderer;
    const from = layout?.piles[this.#source].cards.at(-this.#count);
    if (!this.holds || !layout || !from) return this.cancel();
    renderer.carry(this.#elements, by);
    const targets = this.#hand.targets(this.#source, this.#count);
    const home = targets.find(isFoundation);
    const at = { x: from.x + by.x, y: from.y + by.y };
    const pile = dropTarget(
      layout,
      at,
      this.#source,
      home ? [...targets, ...FOUNDATIONS] : targets,
    );
    this.#over = pile && home && isFoundation(pile) ? home : pile;
    this.#hand.light("target", targets);
    this.#hand.light(
      "aimed",
      targets.filter((target) => target === this.#over),
    );
  }

  /** Whether a drop would leave the cards where they were, with no more said. */
  get goesNowhere() {
    return !this.#over || this.#over === this.#source;
  }

  drop() {
    if (this.holds && this.#over && !this.goesNowhere) {
      this.#hand.put(this.#source, this.#count, this.#over);
    }
    this.cancel();
  }

  cancel() {
    this.#over = undefined;
    this.#hand.renderer.release();
    this.#hand.light("target", []);
    this.#hand.light("aimed", []);
  }
}
