/** The table by keyboard: a key for each pile, for speed, and a cursor that reaches everything. */

import { preferences } from "../../lib/preferences.js";
import { defaultMoveOfPile } from "../../rules/default-moves.js";
import { liftable } from "../../rules/legality.js";
import { isTableau, namesOf, STOCK } from "../../rules/piles.js";
import { whyTooLong } from "../../rules/refusals.js";
import { describeRun, pileName } from "../descriptions.js";
import { keyOf, pileKeys } from "./keys.js";

/** @import { BoardActions } from "./actions.js" */

/** A `count` of 0 leaves the length of the run to the rules. @typedef {{pile: string, count: number}} Choice */

export class Keyboard {
  #actions;
  #keys;
  /** @type {Choice} */
  #cursor;
  /** @type {Choice | null} */
  #held = null;

  /** @param {BoardActions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.#keys = pileKeys(actions.table.game);
    this.#cursor = { pile: namesOf(actions.table.game)[0], count: 0 };
    for (const [pile, element] of Object.entries(actions.renderer.piles)) {
      element.tabIndex = pile === this.#cursor.pile ? 0 : -1;
      if (pile in this.#keys) element.dataset.key = this.#keys[pile];
      element.addEventListener("focus", () => this.#focused(pile));
    }
  }

  /** Act on a key, and say whether it was one of the table's. @param {KeyboardEvent} event */
  press(event) {
    const key = keyOf(event);
    const pile = Object.keys(this.#keys).find((name) => this.#keys[name] === key);
    const { element, piles } = this.#actions.renderer;
    const shortcuts = preferences.get("shortcuts");
    const [home] = namesOf(this.#actions.table.game, "foundation");
    const arrow = key.startsWith("Arrow");
    const atCursor = element.contains(document.activeElement);
    if (arrow && atCursor) this.#arrow(key);
    else if (arrow) piles[this.#cursor.pile].focus();
    else if (key === "Escape" && this.#held) this.#hold(null);
    else if (event.repeat) return false;
    else if (shortcuts && pile) this.#choose({ pile, count: 0 }, event.shiftKey);
    else if (shortcuts && key === "F" && this.#held) this.#put(this.#held, home);
    else if (atCursor && key === "Enter") this.#choose(this.#cursor, false);
    else if (atCursor && key === " ") this.#choose(this.#cursor, true);
    else return false;
    return true;
  }

  /** Clear the selection if its pile has changed. @param {(pile: string) => boolean} changed */
  forget(changed) {
    if (this.#held && changed(this.#held.pile)) this.#held = null;
    if (changed(this.#cursor.pile)) this.#cursor.count = 0;
    this.#show();
  }

  /** @param {Choice} choice @param {boolean} pickUp */
  #choose({ pile, count }, pickUp) {
    const { table } = this.#actions;
    if (this.#held) this.#put(this.#held, pile);
    else if (pickUp && liftable(table, pile).length) this.#hold({ pile, count });
    else this.#actions.tap(pile, count || (defaultMoveOfPile(table, pile)?.count ?? 1));
  }

  /** @param {Choice} held @param {string} target */
  #put(held, target) {
    const { pile } = held;
    this.#hold(null);
    if (target === pile) return;
    if (target === STOCK) return this.#actions.tap(STOCK, 1);
    const { table } = this.#actions;
    const counts = this.#counts(held);
    const fitting = counts.find((count) => this.#actions.targets(pile, count).includes(target));
    // A run that would fit but for its length gives the most useful refusal.
    const tooLong = counts.find((count) => whyTooLong(table, { source: pile, target, count }));
    const otherwise = isTableau(table.game, target) ? counts[0] : held.count || 1;
    this.#actions.put(pile, fitting ?? tooLong ?? otherwise, target);
  }

  /** @param {Choice | null} held */
  #hold(held) {
    this.#held = held;
    this.#show();
    if (!held) return;
    const run = describeRun(this.#actions.table.piles, {
      source: held.pile,
      count: this.#counts(held)[0],
    });
    const places =
      this.#targets(held)
        .map((pile) => pileName(this.#actions.table.game, pile))
        .join(", ") || "nowhere";
    this.#actions.player.announce(`Holding ${run}. It can go to: ${places}.`);
  }

  /** @param {string} key */
  #arrow(key) {
    const { renderer, table, player } = this.#actions;
    const { pile, count } = this.#cursor;
    const step = key === "ArrowRight" || key === "ArrowUp" ? 1 : -1;
    if (key === "ArrowLeft" || key === "ArrowRight") {
      const order = Object.keys(renderer.piles);
      renderer.piles[order[(order.indexOf(pile) + step + order.length) % order.length]].focus();
      return;
    }
    const counts = liftable(table, pile).reverse();
    if (this.#held || !isTableau(table.game, pile) || !counts.length) return;
    this.#cursor.count = counts[Math.max(0, counts.indexOf(count) + step)] ?? count;
    this.#show();
    player.announce(describeRun(table.piles, { source: pile, count: this.#cursor.count }));
  }

  /** @param {string} pile */
  #focused(pile) {
    const { piles } = this.#actions.renderer;
    if (pile === this.#cursor.pile) return;
    piles[this.#cursor.pile].tabIndex = -1;
    piles[pile].tabIndex = 0;
    this.#cursor = { pile, count: 0 };
    this.#show();
  }

  /** The lengths of run that a choice may stand for, longest first. @param {Choice} choice */
  #counts({ pile, count }) {
    return count ? [count] : liftable(this.#actions.table, pile);
  }

  /** @param {Choice} choice */
  #targets(choice) {
    return [...new Set(this.#counts(choice).flatMap((n) => this.#actions.targets(choice.pile, n)))];
  }

  #show() {
    const { renderer } = this.#actions;
    const { pile, count } = this.#held ?? this.#cursor;
    renderer.highlight(
      "chosen",
      renderer.top(pile, this.#held ? this.#counts(this.#held)[0] : count),
    );
    this.#actions.light("offered", this.#held ? this.#targets(this.#held) : []);
  }
}
