/** What a player can do to the table, whether by finger, mouse or key. */

import { cardName, HIDDEN } from "../../rules/cards.js";
import { defaultMove } from "../../rules/default-moves.js";
import { foundationFor, movable, movesOf } from "../../rules/legality.js";
import { DRAW } from "../../rules/moves.js";
import { isFoundation, namesOf, pilesOf, STOCK } from "../../rules/piles.js";
import { whyNot, whyNotLifted } from "../../rules/refusals.js";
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

  /** Put cards on a pile. Any foundation stands for the card's own.
   * @param {string} source @param {number} count @param {string} pile */
  put(source, count, pile) {
    const card = this.table.piles[source].at(-count) ?? HIDDEN;
    const target = isFoundation(this.table.game, pile) ? this.#foundationOf(card) : undefined;
    const move = { source, target: target ?? pile, count };
    const reason = whyNot(this.table, move);
    if (reason) this.player.refuse(reason);
    else this.player.play(move);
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

  /** One that takes the card, or else one of its suit. @param {string} card */
  #foundationOf(card) {
    const ofItsSuit = pilesOf(this.table.game).find(({ suit }) => suit === card[1]);
    return foundationFor(this.table, card) ?? ofItsSuit?.name;
  }

  /** @param {string} source @param {number} count */
  #whyNoMove(source, count) {
    const { table } = this;
    const pile = table.piles[source];
    if (source === STOCK) return whyNot(table, DRAW) ?? "";
    if (pile.at(-count) === HIDDEN) return "That card turns up when it is uncovered.";
    if (count > movable(table, source)) return whyNotLifted(table, source);
    const empty = namesOf(table.game, "tableau").find((name) => !table.piles[name].length);
    const rule = empty ? ` ${whyNot(table, { source, target: empty, count })}` : "";
    const head = cardName(pile[pile.length - count]);
    return `There is no place for the ${count > 1 ? "run from the " : ""}${head}.${rule}`;
  }
}
