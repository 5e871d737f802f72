/** One page's part in a race: the race as it may see it, and its own seat's commands. */

import { LARGEST_CREDIT_MS } from "./clock.js";
import { Connection } from "./connection.js";
import { Prediction } from "./prediction.js";
import { keepUnsent, takeUnsent } from "./unsent.js";
import { evolve } from "./view.js";

/** @import { Game } from "../rules/piles.js" */
/** @import { Host } from "./connection.js" */
/** @import { Race, Rejected, Seat, ServerMessage } from "./messages.js" */
/** @import { Command, Dropped } from "./prediction.js" */

/**
 * The server's message, or: the connection's state has changed; a command was played ahead of the server;
 * commands that were played ahead have been taken back; a line of chat was refused.
 * @typedef {ServerMessage | {type: "connection"} | {type: "predicted", command: Command}
 *   | {type: "rolled_back", reason: string} | {type: "chat_refused", message: string}} Change
 */

/** A session that has had its first snapshot. @typedef {Session & {race: Race}} LoadedSession */

const RESEND_AFTER_MS = 500;
const OTHER_TAB = "This seat has moved in another tab.";
const TOO_LATE = "The time ran out first.";
const RUN_OVER = "Your run had already ended.";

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
  #queued = [];
  #awaitingSnapshot = false;
  #resendTimer = 0;
  #elapsedMs = 0;
  /** The socket is open, but the server cannot reach its storage. */
  #storageDown = false;

  /** @param {Host} host @param {string} raceId @param {Game} game */
  constructor(host, raceId, game) {
    this.game = game;
    this.#connection = new Connection(host, `/races/${encodeURIComponent(raceId)}`, {
      onMessage: (message) => this.#receive(message),
      onState: () => this.#emit({ type: "connection" }),
    });
  }

  get connectionState() {
    const { state } = this.#connection;
    return state === "open" && this.#storageDown ? "lost" : state;
  }

  /** Why the connection is lost, if waiting will not help. */
  get cause() {
    return this.#connection.cause;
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

  /** Your own time since the start, net of lag. After a credit it waits, and does not step back. */
  elapsed() {
    const now = this.now();
    const net = now - (this.race?.starts_at ?? now) - (this.seat?.lag_ms ?? 0);
    // A longer step back is a correction of the clock.
    const credit = this.#elapsedMs - net <= LARGEST_CREDIT_MS;
    this.#elapsedMs = credit ? Math.max(net, this.#elapsedMs) : net;
    return this.#elapsedMs;
  }

  /** Your own time that is left. */
  timeLeft() {
    const { starts_at, ends_at } = this.race ?? {};
    return Math.max(0, (ends_at ?? 0) - (starts_at ?? 0) - this.elapsed());
  }

  /** @param {(change: Change) => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
  }

  /** Send a message that has no number, now or once connected. @param {{type: string}} message */
  send(message) {
    if (!this.#connection.send(message)) this.#queued.push(message);
  }

  /** Send a line of chat, if there is a connection. @param {string} text */
  say(text) {
    this.#connection.send({ type: "chat", text });
  }

  /** Play at once, and see that the server gets it. False if it is not allowed. @param {Command} command */
  command(command) {
    if (!this.#prediction?.add(command)) return false;
    this.#saveUnsent();
    const [message] = this.#prediction.unacknowledged.slice(-1);
    if (!this.#resendTimer && !this.#awaitingSnapshot) this.#connection.send(message);
    this.#emit({ type: "predicted", command });
    return true;
  }

  /** Whether commands are waiting for the connection, or for the server's storage. */
  get stalled() {
    return this.#connection.stalled || this.#storageDown;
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
    // It answers no command and no `sync`, so it must not disturb them.
    if (message.type === "rejected" && message.reason.startsWith("chat_")) {
      return this.#emit({ type: "chat_refused", message: message.message });
    }
    if (message.type === "snapshot") {
      this.race = message.race;
      this.you = message.you;
      this.#awaitingSnapshot = false;
    } else if (this.race) {
      this.race = evolve(this.race, message, this);
    }
    const waiting = this.#prediction?.unacknowledged.length;
    const dropped = this.#predictFrom(message);
    if (waiting || message.type === "snapshot") this.#saveUnsent();
    this.#noteStorage(message);
    if (message.type === "snapshot") this.#resend();
    if (message.type !== "rejected") this.#emit(message);
    else if (message.n !== null) this.#rejected(message);
    // A new socket brings the snapshot that a refused `sync` did not.
    else if (this.#awaitingSnapshot) this.reconnect();
    else this.#emit(message);
    this.#emitDropped(dropped, whyDropped(this.seat));
  }

  /** @param {ServerMessage} message @returns {Dropped | undefined} */
  #predictFrom(message) {
    const { race, seat } = this;
    const own = "seat" in message && message.seat === this.you;
    if (!race || !seat?.board) {
      const commands = this.#prediction?.rollBack() ?? [];
      this.#saveUnsent();
      this.#prediction = null;
      return { commands, certain: true };
    }
    if (!this.#prediction) return this.#resume(race, seat);
    if (message.type === "snapshot" || (own && message.type === "seat_ended")) {
      return this.#prediction.restore(seat);
    }
    if (own && (message.type === "moved" || message.type === "undone")) {
      return this.#prediction.confirm(message, seat);
    }
    return undefined;
  }

  /** Go on from the commands that an earlier page left. @param {Race} race @param {Seat} seat */
  #resume({ id, settings }, seat) {
    const [newest = { seat, commands: [] }, ...older] = takeUnsent(id, seat.player);
    this.#prediction = new Prediction(this.game, settings.undo, newest);
    const { commands, certain } = this.#prediction.restore(seat);
    const others = older.flatMap((entry) => entry.commands);
    return { commands: [...commands, ...others], certain: certain && !others.length };
  }

  #saveUnsent() {
    const unconfirmed = this.#prediction?.unconfirmed;
    if (this.race && unconfirmed) keepUnsent(this.race.id, unconfirmed.seat.player, unconfirmed);
  }

  /** @param {Dropped | undefined} dropped @param {string} why */
  #emitDropped(dropped, why) {
    const moves = dropped?.commands.filter(({ type }) => type !== "stop").length ?? 0;
    // A stop that found the run over has lost nothing.
    if (!dropped?.commands.length || (!moves && this.seat?.status !== "racing")) return;
    const what = ["Your stop", "Your last move"][moves] ?? `Your last ${moves} moves`;
    const fate = dropped.certain ? "did not count" : "may not have counted";
    this.#emit({ type: "rolled_back", reason: `${why} ${what} here ${fate}.` });
  }

  /** @param {ServerMessage} message */
  #noteStorage(message) {
    const was = this.#storageDown;
    const code = message.type === "rejected" && message.n !== null ? message.code : null;
    if (code === "unavailable") this.#storageDown = true;
    else if (code === "duplicate" || "seq" in message) this.#storageDown = false;
    if (was !== this.#storageDown) this.#emit({ type: "connection" });
  }

  /** @param {Rejected} rejection */
  #rejected({ code, reason, message, next_n, retry_after_ms }) {
    // After a duplicate, the acknowledgement has come or is on its way.
    if (code === "duplicate" || this.#awaitingSnapshot) return;
    const [first] = this.#prediction?.unacknowledged ?? [];
    const behindARetry = code === "out_of_order" && (!first || first.n <= (next_n ?? 0));
    if (behindARetry || code === "unavailable" || retry_after_ms !== null) {
      this.#resendTimer ||= setTimeout(() => this.#resend(), retry_after_ms ?? RESEND_AFTER_MS);
      return;
    }
    // The snapshot comes after the answers to all that was sent on the strength of this command.
    const commands = this.#prediction?.rollBack() ?? [];
    this.#saveUnsent();
    this.#awaitingSnapshot = true;
    this.#connection.send({ type: "sync" });
    // With none left, the player has been told already.
    if (!commands.length) return;
    const why = reason === "number_used" ? OTHER_TAB : message;
    if (commands.length > 1) this.#emitDropped({ commands, certain: true }, why);
    else this.#emit({ type: "rolled_back", reason: why });
  }

  #resend() {
    clearTimeout(this.#resendTimer);
    this.#resendTimer = 0;
    if (this.#awaitingSnapshot) return;
    for (const message of this.#queued.splice(0)) this.send(message);
    for (const message of this.#prediction?.unacknowledged ?? []) this.#connection.send(message);
  }

  /** @param {Change} change */
  #emit(change) {
    for (const listener of [...this.#listeners]) listener(change);
  }
}

/** @param {Seat | null} seat */
function whyDropped(seat) {
  if (seat?.status === "racing") return OTHER_TAB;
  return seat?.status === "timed_out" ? TOO_LATE : RUN_OVER;
}
