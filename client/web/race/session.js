/** One page's part in a race: the race as it may see it, and its own seat's commands. */

import { Connection } from "./connection.js";
import { Prediction } from "./prediction.js";
import { evolve } from "./view.js";

/** @import { Game } from "../rules/table.js" */
/** @import { Race, Rejected, ServerMessage } from "./messages.js" */
/** @import { Command } from "./prediction.js" */

/**
 * The server's message, or: the link has changed; a command was played ahead of the server;
 * commands that were played ahead have been taken back.
 * @typedef {ServerMessage | {type: "link"} | {type: "predicted", command: Command}
 *   | {type: "rolled_back", reason: string}} Change
 */

const RESEND_AFTER_MS = 500;
const OTHER_TAB = "This seat has moved in another tab.";

export class Session {
  /** @type {Race | null} Null until the first snapshot. */
  race = null;
  /** @type {number | null} */
  you = null;

  #connection;
  /** @type {Prediction | null} */
  #prediction = null;
  /** @type {Set<(change: Change) => void>} */
  #listeners = new Set();
  /** @type {{type: string}[]} */
  #held = [];
  #awaitingSnapshot = false;
  #resendTimer = 0;
  /** The socket is open, but the server cannot reach its storage. */
  #unstored = false;

  /** @param {string} raceId @param {Game} game */
  constructor(raceId, game) {
    this.game = game;
    this.#connection = new Connection(raceId, {
      onMessage: (message) => this.#receive(message),
      onLink: () => this.#tell({ type: "link" }),
    });
  }

  get link() {
    const { link } = this.#connection;
    return link === "open" && this.#unstored ? "lost" : link;
  }

  get seat() {
    return this.race?.seats.find(({ seat }) => seat === this.you) ?? null;
  }

  /** Your own position, ahead of the server. Null until you have cards. */
  get position() {
    return this.#prediction?.position ?? null;
  }

  /** The time on the server's clock. */
  now() {
    return this.#connection.clock.now();
  }

  /** @param {(change: Change) => void} listener @returns {() => void} */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Send a message that has no number, now or once connected. @param {{type: string}} message */
  send(message) {
    if (!this.#connection.send(message)) this.#held.push(message);
  }

  /** Play at once, and see that the server gets it. False if it is not allowed. @param {Command} command */
  command(command) {
    if (!this.#prediction?.add(command)) return false;
    const [message] = this.#prediction.unacknowledged.slice(-1);
    if (!this.#resendTimer && !this.#awaitingSnapshot) this.#connection.send(message);
    this.#tell({ type: "predicted", command });
    return true;
  }

  /** A socket's player is fixed at the handshake, so a new cookie needs a new socket. */
  reconnect() {
    this.#connection.connect();
  }

  close() {
    clearTimeout(this.#resendTimer);
    this.#connection.close();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    if (message.type === "snapshot") {
      this.race = message.race;
      this.you = message.you;
      this.#awaitingSnapshot = false;
    } else if (this.race) {
      this.race = evolve(this.race, message, this);
    }
    this.#predictFrom(message);
    this.#noteStorage(message);
    if (message.type === "snapshot") this.#resend();
    if (message.type !== "rejected") this.#tell(message);
    else if (message.n !== null) this.#rejected(message);
    // A new socket brings the snapshot that a refused `sync` did not.
    else if (this.#awaitingSnapshot) this.reconnect();
    else this.#tell(message);
  }

  /** @param {ServerMessage} message */
  #predictFrom(message) {
    const { race, seat } = this;
    if (!race || !seat?.board) {
      this.#prediction = null;
    } else if (!this.#prediction) {
      this.#prediction = new Prediction(this.game, race.settings.undo, seat);
    } else if (message.type === "snapshot") {
      this.#prediction.restore(seat);
    } else if (
      (message.type === "moved" || message.type === "undone") &&
      message.seat === this.you
    ) {
      this.#prediction.confirm(message, seat);
    } else if (message.type === "seat_ended" && message.seat === this.you) {
      this.#prediction.rollBack();
      this.#prediction.restore(seat);
    }
  }

  /** @param {ServerMessage} message */
  #noteStorage(message) {
    const was = this.#unstored;
    const code = message.type === "rejected" && message.n !== null ? message.code : null;
    if (code === "unavailable") this.#unstored = true;
    else if (code === "duplicate" || "seq" in message) this.#unstored = false;
    if (was !== this.#unstored) this.#tell({ type: "link" });
  }

  /** @param {Rejected} rejection */
  #rejected({ code, message, next_n, retry_after_ms }) {
    // After a duplicate, the acknowledgement has come or is on its way.
    if (code === "duplicate" || this.#awaitingSnapshot) return;
    const [first] = this.#prediction?.unacknowledged ?? [];
    const behindARetry = code === "out_of_order" && (!first || first.n <= (next_n ?? 0));
    if (behindARetry || code === "unavailable" || retry_after_ms !== null) {
      this.#resendTimer ||= setTimeout(() => this.#resend(), retry_after_ms ?? RESEND_AFTER_MS);
      return;
    }
    // The snapshot comes after the answers to all that was sent on the strength of this command.
    this.#prediction?.rollBack();
    this.#awaitingSnapshot = true;
    this.#connection.send({ type: "sync" });
    this.#tell({ type: "rolled_back", reason: code === "conflict" ? OTHER_TAB : message });
  }

  #resend() {
    clearTimeout(this.#resendTimer);
    this.#resendTimer = 0;
    if (this.#awaitingSnapshot) return;
    for (const message of this.#held.splice(0)) this.send(message);
    for (const message of this.#prediction?.unacknowledged ?? []) this.#connection.send(message);
  }

  /** @param {Change} change */
  #tell(change) {
    for (const listener of [...this.#listeners]) listener(change);
  }
}
