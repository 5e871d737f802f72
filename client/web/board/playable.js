/** The racer's own table: a board that takes taps, drags and keys. */

import { onAbort } from "../lib/lifetime.js";
import { canDraw } from "../rules/legality.js";
import { STOCK } from "../rules/piles.js";
import { isWon } from "../rules/table.js";
import { describePile } from "./descriptions.js";
import { BoardActions } from "./input/actions.js";
import { Keyboard } from "./input/keyboard.js";
import { listenToPointers } from "./input/pointer.js";
import { Renderer } from "./render/renderer.js";

/** @import { Move } from "../rules/moves.js" */
/** @import { Table } from "../rules/table.js" */
/** @import { Player } from "./input/actions.js" */

/** @param {HTMLElement} box @param {Player} player @param {{deal: boolean, signal: AbortSignal}} options */
export function createPlayableBoard(box, player, { deal, signal }) {
  const renderer = new Renderer(box, player.table().game);
  const actions = new BoardActions(renderer, player);
  const keyboard = new Keyboard(actions);
  const { element, piles } = renderer;
  /** @type {Table | null} */
  let shown = null;

  element.dataset.table = "mine";
  // So that a screen reader passes the arrow keys and letters on.
  element.setAttribute("role", "application");
  element.setAttribute("aria-label", "Your table. Press the question mark for its keys.");
  for (const pile of Object.values(piles)) pile.setAttribute("role", "button");
  listenToPointers(actions, signal);
  element.addEventListener("pointerdown", () => element.classList.remove("by-keys"), { signal });
  onAbort(signal, () => renderer.destroy());

  return {
    /** Bring the cards to the player's present position. */
    update() {
      const [before, table] = [shown, player.table()];
      /** @param {string} pile */
      const changed = (pile) => before?.piles[pile].join() !== table.piles[pile].join();
      const names = Object.keys(piles).filter(changed);
      shown = table;
      if (!names.length) return;
      const opening = deal ? "deal" : "none";
      renderer.show(table.piles, before ? (isWon(table) ? "win" : "move") : opening);
      for (const pile of names)
        piles[pile].setAttribute("aria-label", describePile(table.game, pile, table.piles));
      piles[STOCK]?.classList.toggle("drawable", canDraw(table));
      element.classList.toggle("won", isWon(table));
      renderer.highlight("hinted", []);
      keyboard.forget(changed);
    },

    /** @param {KeyboardEvent} event */
    press(event) {
      const taken = keyboard.press(event);
      if (taken) element.classList.add("by-keys");
      return taken;
    },

    /** Point out a move, until the next one is played. @param {Move} move */
    suggest({ source, target, count }) {
      actions.light("hinted", source === STOCK ? [STOCK] : [target], renderer.top(source, count));
    },
  };
}
