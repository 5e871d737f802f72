/** What a player can do to the table, whether by finger, mouse or key. */

import { cardName, HIDDEN } from "../../rules/cards.js";
import { defaultMove, meantPile } from "../../rules/default-moves.js";
import { canLift, movesOf } from "../../rules/legality.js";
import { DRAW } from "../../rules/moves.js";
import { namesOf, pileOf, pilesOf, STOCK } from "../../rules/piles.js";
import { whyNot, whyNotLifted, whyTooLong } from "../../rules/refusals.js";
import { shake } from "../render/animation.js";

/** @import { Move } from "../../rules/moves.js" */
/** @import { Table } from "../../rules/table.js" */
/** @import { Renderer } from "../render/renderer.js" */

/**
 * @typedef {object} Player Whoever the table is played for.
 * @property {() => Table} table The position now.
 * @property {(move: Move) => void} play
 * @property {(reason: string) => void} refuse
 * @property {(text: string) => void} announce
 */

export class BoardActions {
  /** @param {Renderer} renderer @param {Player} player */
  constructor(renderer, player) {
    this.renderer = renderer;
    this.player = player;
  }

  get table() {
    return this.player.table();
  }

  /** Play the default move of a pile's top `count` cards. @param {string} source @param {number} count */
  tap(source, count) {
    const move = defaultMove(this.table, source, count);
    if (move) return this.player.play(move);
    const pile = this.table.piles[source];
    // A tap on an empty pile, or on a card that is still being turned up, gets no message.
    if (source !== STOCK && (pile.at(-1) ?? HIDDEN) === HIDDEN) return;
    shake(this.renderer.top(source, count));
    this.player.refuse(this.#whyNoMove(source, count));
  }

  /** Put cards on a pile. @param {string} source @param {number} count @param {string} pile */
  put(source, count, pile) {
    const { game, piles } = this.table;
    const meant = pileOf(game, meantPile(game, pile, this.targets(source, count)));
    // The foundation of the card's own suit gives the more useful refusal.
    const suit = piles[source].at(-count)?.[1];
    const own = meant.suit && [meant, ...pilesOf(game)].find((each) => each.suit === suit);
    const move = { source, target: (own || meant).name, count };
    const reason = whyNot(this.table, move);
    if (reason) this.player.refuse(reason);
    else this.player.play(move);
  }

  /** A test of whether a pile's top `count` cards are still those that they are now.
   * @param {string} pile @param {number} count */
  watch(pile, count) {
    const before = this.table.piles[pile];
    return () => {
      const now = this.table.piles[pile];
      // The height tells a card from a twin that lay under it.
      return now.length === before.length && now.at(-count) === before.at(-count);
    };
  }

  /** The piles that take these cards. @param {string} source @param {number} count */
  targets(source, count) {
    return movesOf(this.table, source, count).map(({ target }) => target);
  }

  /** Light up the top of each pile, and some more cards.
   * @param {string} look @param {string[]} piles @param {HTMLElement[]} [cards] */
  light(look, piles, cards = []) {
    const { renderer } = this;
    const tops = piles.map((pile) => renderer.top(pile, 1)[0] ?? renderer.piles[pile].firstChild);
    renderer.highlight(look, [...tops, ...cards]);
  }

  /** @param {string} source @param {number} count */
  #whyNoMove(source, count) {
    const { table } = this;
    const pile = table.piles[source];
    if (source === STOCK) return whyNot(table, DRAW) ?? "";
    if (pile.at(-count) === HIDDEN) return "That card turns up when it is uncovered.";
    if (!canLift(table, source, count)) return whyNotLifted(table, source);
    const tableau = namesOf(table.game, "tableau");
    // An empty pile has the least room, so the others are asked first.
    const tooLong = [...tableau]
      .sort((a, b) => table.piles[b].length - table.piles[a].length)
      .map((target) => whyTooLong(table, { source, target, count }))
      .find(Boolean);
    if (tooLong) return tooLong;
    const empty = tableau.find((name) => !table.piles[name].length);
    const rule = empty ? ` ${whyNot(table, { source, target: empty, count })}` : "";
    const head = cardName(pile[pile.length - count]);
    return `There is no place for the ${count > 1 ? "run from the " : ""}${head}.${rule}`;
  }
}
