/** One page's view of a tournament, kept current by its socket. */

import { Connection } from "./connection.js";
import { evolve } from "./tournament-view.js";

/** @import { Host } from "./connection.js" */
/** @import { ServerMessage } from "./messages.js" */
/** @import { Tournament, TournamentMessage } from "./tournament-view.js" */

/**
 * The server's message, whether or not it changes the tournament, or: the connection's state has changed.
 * @typedef {TournamentMessage | {type: "connection"}
 *   | Extract<ServerMessage, {type: "rejected" | `chat${string}`}>} TournamentChange
 */

export class TournamentSession {
  /** @type {Tournament | null} Null until the first snapshot. It has only what a socket carries. */
  tournament = null;

  #connection;
  /** @type {Set<(change: TournamentChange) => void>} */
  #listeners = new Set();

  /** @param {Host} host @param {string} tournamentId */
  constructor(host, tournamentId) {
    this.#connection = new Connection(host, `/tournaments/${encodeURIComponent(tournamentId)}`, {
      onMessage: (message) => {
        this.tournament = evolve(this.tournament, message);
        this.#emit(message);
      },
      onState: () => this.#emit({ type: "connection" }),
    });
  }

  get connectionState() {
    return this.#connection.state;
  }

  /** Why the connection is lost, if waiting will not help. */
  get cause() {
    return this.#connection.cause;
  }

  /** The time on the server's clock. */
  now() {
    return this.#connection.clock.now();
  }

  /** @param {(change: TournamentChange) => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
  }

  /** Send a line of chat, if there is a connection. @param {string} text */
  say(text) {
    this.#connection.send({ type: "chat", text });
  }

  /** A socket's player is fixed at the handshake, so a new cookie needs a new socket. */
  reconnect() {
    this.#connection.connect();
  }

  close() {
    this.#connection.close();
  }

  /** @param {TournamentChange} change */
  #emit(change) {
    for (const listener of [...this.#listeners]) listener(change);
  }
}
