/** Cards that follow a pointer, from where they were gripped, until they are dropped. */

import { movable } from "../../rules/legality.js";
import { namesOf } from "../../rules/piles.js";
import { dropTarget } from "./hit-testing.js";

/** @import { Point } from "../render/layout.js" */
/** @import { BoardActions } from "./actions.js" */

export class Drag {
  #actions;
  #source;
  #count;
  #head;
  #elements;
  /** @type {string | undefined} */
  #over;

  /** @param {BoardActions} actions @param {string} source @param {number} count */
  constructor(actions, source, count) {
    this.#actions = actions;
    this.#source = source;
    this.#count = count;
    this.#head = actions.table.piles[source].at(-count);
    this.#elements = actions.renderer.top(source, count);
  }

  /** Autoplay, a refusal or another tab may take the cards from under the pointer. */
  get holds() {
    const { table } = this.#actions;
    const inPlace = table.piles[this.#source].at(-this.#count) === this.#head;
    return inPlace && this.#count <= movable(table, this.#source);
  }

  /** @param {Point} by */
  moveBy(by) {
    const { renderer } = this.#actions;
    const { layout } = renderer;
    const from = layout?.piles[this.#source].cards.at(-this.#count);
    if (!this.holds || !layout || !from) return this.cancel();
    renderer.carry(this.#elements, by);
    const targets = this.#actions.targets(this.#source, this.#count);
    const foundations = namesOf(this.#actions.table.game, "foundation");
    const home = targets.find((target) => foundations.includes(target));
    const at = { x: from.x + by.x, y: from.y + by.y };
    const pile = dropTarget(
      layout,
      at,
      this.#source,
      home ? [...targets, ...foundations] : targets,
    );
    this.#over = pile && home && foundations.includes(pile) ? home : pile;
    this.#actions.light("target", targets);
    this.#actions.light(
      "aimed",
      targets.filter((target) => target === this.#over),
    );
  }

  /** Whether a drop would leave the cards where they were, without a message. */
  get goesNowhere() {
    return !this.#over || this.#over === this.#source;
  }

  drop() {
    if (this.holds && this.#over && !this.goesNowhere) {
      this.#actions.put(this.#source, this.#count, this.#over);
    }
    this.cancel();
  }

  cancel() {
    this.#over = undefined;
    this.#actions.renderer.release();
    this.#actions.light("target", []);
    this.#actions.light("aimed", []);
  }
}
