/** Cards that follow a pointer, from where they were gripped, until they are dropped. */

import { meantPile } from "../../rules/default-moves.js";
import { canLift } from "../../rules/legality.js";
import { namesOf } from "../../rules/piles.js";
import { dropTarget } from "./hit-testing.js";

/** @import { Point } from "../render/layout.js" */
/** @import { BoardActions } from "./actions.js" */

export class Drag {
  #actions;
  #source;
  #count;
  #inPlace;
  #elements;
  /** @type {string | undefined} */
  #over;

  /** @param {BoardActions} actions @param {string} source @param {number} count */
  constructor(actions, source, count) {
    this.#actions = actions;
    this.#source = source;
    this.#count = count;
    this.#inPlace = actions.watch(source, count);
    this.#elements = actions.renderer.top(source, count);
  }

  /** Autoplay, a refusal or another tab may take the cards from under the pointer. */
  get holds() {
    return this.#inPlace() && canLift(this.#actions.table, this.#source, this.#count);
  }

  /** @param {Point} by */
  moveBy(by) {
    const { renderer, table } = this.#actions;
    const { layout } = renderer;
    const from = layout?.piles[this.#source].cards.at(-this.#count);
    if (!this.holds || !layout || !from) return this.cancel();
    renderer.carry(this.#elements, by);
    const targets = this.#actions.targets(this.#source, this.#count);
    /** @param {string} name */
    const meant = (name) => meantPile(table.game, name, targets);
    const legal = namesOf(table.game).filter((name) => targets.includes(meant(name)));
    const at = { x: from.x + by.x, y: from.y + by.y };
    const pile = dropTarget(layout, at, this.#source, legal);
    this.#over = pile && meant(pile);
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
