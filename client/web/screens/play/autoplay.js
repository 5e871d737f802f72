/** Sends safe cards home after the player's own moves, one at a time so that each is seen to go. */

import { onAbort } from "../../lib/lifetime.js";
import { preferences } from "../../lib/preferences.js";
import { remember, remembered } from "../../lib/storage.js";
import { broughtBack, safeMove } from "../../rules/safe-moves.js";
import { cardsAtHome } from "../../rules/table.js";

/** @import { Change } from "../../net/session.js" */
/** @import { Card } from "../../rules/cards.js" */
/** @import { Move } from "../../rules/moves.js" */
/** @import { Play } from "./index.js" */

const PAUSE_MS = 110;
const KEPT = "kept-from-autoplay";

export class Autoplay {
  #session;
  #playMove;
  #last;
  /** Autoplay runs only after a move made here: not after an undo, a reload or another tab's move. */
  #following;
  /** @type {Card[]} Brought back from a foundation, by hand or by undo. */
  #kept;
  #timer = 0;

  /** @param {Play} play @param {(move: Move) => void} playMove */
  constructor({ session, signal }, playMove) {
    this.#session = session;
    this.#playMove = playMove;
    this.#last = session.position;
    this.#following = session.seat.moves === 0;
    const { race, cards } = remembered(KEPT, { race: "", cards: /** @type {Card[]} */ ([]) });
    this.#kept = race === session.race.id ? cards : [];
    onAbort(signal, () => clearTimeout(this.#timer));
  }

  /** A move has been played here. */
  follow() {
    this.#following = true;
    this.update();
  }

  /** @param {Change} [change] */
  update(change) {
    const undone = change?.type === "predicted" && change.command.type === "undo";
    if (undone || change?.type === "rolled_back") this.#following = false;
    const { position, race } = this.#session;
    const home = cardsAtHome(position.table);
    const back = broughtBack(this.#last.table, position.table);
    const kept = [...this.#kept, ...back].filter((card) => !home.includes(card));
    if (kept.join() !== this.#kept.join()) remember(KEPT, { race: race.id, cards: kept });
    this.#kept = kept;
    this.#last = position;
    if (this.#next()) this.#timer ||= setTimeout(() => this.#step(), PAUSE_MS);
  }

  #step() {
    this.#timer = 0;
    const move = this.#next();
    if (move) this.#playMove(move);
  }

  #next() {
    const { position } = this.#session;
    const on = this.#following && preferences.get("autoplay") && position && !position.ended;
    return on ? safeMove(position.table, this.#kept) : undefined;
  }
}
