/** Sends safe cards home after the player's own moves, one at a time so that each is seen to go. */

import { onAbort } from "../../lib/lifetime.js";
import { preferences } from "../../lib/preferences.js";
import { remember, remembered } from "../../lib/storage.js";
import { safeMove } from "../../rules/safe-moves.js";
import { broughtBack } from "../../rules/tracking.js";

/** @import { Change } from "../../net/session.js" */
/** @import { Move } from "../../rules/moves.js" */
/** @import { Sighting } from "../../rules/tracking.js" */
/** @import { Play } from "./index.js" */

const PAUSE_MS = 110;
const KEPT = "kept-from-autoplay";

export class Autoplay {
  #session;
  #playMove;
  #last;
  /** Autoplay runs only after a move made here: not after an undo, a reload or another tab's move. */
  #following;
  /** @type {Sighting[]} Brought back from a foundation, by hand or by undo. */
  #kept;
  #timer = 0;

  /** @param {Play} play @param {(move: Move) => void} playMove */
  constructor({ session, signal }, playMove) {
    this.#session = session;
    this.#playMove = playMove;
    this.#last = session.position;
    this.#following = session.seat.moves === 0;
    const { race, kept = [] } = remembered(KEPT, {
      race: "",
      kept: /** @type {Sighting[]} */ ([]),
    });
    this.#kept = race === session.race.id ? kept : [];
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
    const kept = broughtBack(this.#kept, this.#last.table, position.table);
    const changed = JSON.stringify(kept) !== JSON.stringify(this.#kept);
    if (changed) remember(KEPT, { race: race.id, kept });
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
