/** A race's or a tournament's socket. It reconnects by itself, and pings to notice a silent failure. */

import { ServerClock } from "./clock.js";

/** @import { Refused, ServerMessage } from "./messages.js" */

/** @typedef {"connecting" | "open" | "lost" | "gone"} ConnectionState `gone`: the server does not have it. */

/**
 * @typedef {object} Host What a connection needs from the page that it runs in.
 * @property {string} origin With the site's path, if it has one.
 * @property {() => string | null} player
 * @property {() => void} reload
 * @property {(listeners: {onWake(): void, onOffline(): void}, signal: AbortSignal) => void} watch
 */

const PING_EVERY_MS = 10_000;
const ANSWER_WITHIN_MS = 5_000;
const QUICK_PROBE_MS = 2_500;
const STALLED_AFTER_MS = 1_000;
const CONNECT_WITHIN_MS = 10_000;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4_000;
const UNAUTHORIZED = 4401;
const NOT_FOUND = 4404;
/** After this many failed handshakes with a server that answers over HTTP, a proxy is blamed. */
const MOST_FAILED_HANDSHAKES = 4;
const NO_WEBSOCKETS =
  "The server answers, but WebSockets do not get through, and races need them. " +
  "Try another network. If it is the same there, the site's proxy does not pass them.";

export class Connection {
  clock = new ServerClock();
  /** @type {ConnectionState} */
  state = "connecting";
  /** @type {string | null} Why the connection is lost, if waiting will not help. */
  cause = null;

  #host;
  #url;
  #onMessage;
  #onState;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {AbortController | null} */
  #httpCheck = null;
  #failures = 0;
  /** Handshakes in a row that failed although the server had just answered over HTTP. */
  #failedHandshakes = 0;
  /** @type {number | null} When the first message was sent after which nothing has come. */
  #silentSince = null;
  #watchdog = 0;
  #retry = 0;
  #pinger = setInterval(() => this.#probe(), PING_EVERY_MS);
  #life = new AbortController();

  /**
   * @param {Host} host @param {string} path The race's or the tournament's, under /api/v1.
   * @param {{onMessage: (message: any) => void, onState: () => void}} listeners
   */
  constructor(host, path, { onMessage, onState }) {
    this.#host = host;
    this.#url = `${host.origin}/api/v1${path}`;
    this.#onMessage = onMessage;
    this.#onState = onState;
    host.watch({ onWake: () => this.#wake(), onOffline: () => this.#suspect() }, this.#life.signal);
    this.connect();
  }

  /** Whether answers have stopped coming. It is known well before the socket is given up. */
  get stalled() {
    const silence = performance.now() - (this.#silentSince ?? Infinity);
    return this.state !== "open" || silence > STALLED_AFTER_MS;
  }

  /** Open a new socket, in place of the present one. */
  connect() {
    if (this.#life.signal.aborted) return;
    this.#disconnect();
    if (this.state === "open") this.#setState("connecting");
    const address = `${this.#url.replace(/^http/, "ws")}/ws`;
    const socket = new WebSocket(`${address}?player=${this.#host.player() ?? ""}`);
    socket.onopen = () => {
      this.#failedHandshakes = 0;
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#closed(code);
    this.#socket = socket;
    this.#expectAnswer(CONNECT_WITHIN_MS);
  }

  /** Send a message, or say false when there is no open socket. @param {object} message */
  send(message) {
    if (this.state !== "open" || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    this.#silentSince ??= performance.now();
    // Not every message has an answer, so silence is first met with a ping.
    this.#watchdog ||= setTimeout(() => this.#probe(QUICK_PROBE_MS), QUICK_PROBE_MS);
    return true;
  }

  close() {
    this.#life.abort();
    clearInterval(this.#pinger);
    this.#disconnect();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#stopWatchdog();
    this.#silentSince = null;
    if (message.type === "refused") return this.#refused(message);
    if (message.type === "pong") return this.clock.measure(message.t, message.now);
    if (message.type !== "snapshot") return this.#onMessage(message);
    const wasOpen = this.state === "open";
    this.state = "open";
    this.cause = null;
    this.#failures = 0;
    this.clock.passed(message.now);
    this.#onMessage(message);
    if (wasOpen) return;
    this.#probe();
    this.#onState();
  }

  #probe(withinMs = ANSWER_WITHIN_MS) {
    if (this.send({ type: "ping", t: performance.now() })) this.#expectAnswer(withinMs);
    else if (this.state === "open") this.#lose();
  }

  /** The browser says that it is offline. A local server may still answer, so ping it first. */
  #suspect() {
    this.#silentSince = -Infinity;
    this.#probe(QUICK_PROBE_MS);
  }

  #wake() {
    if (this.state === "lost") this.#reconnect();
    else this.#probe(QUICK_PROBE_MS);
  }

  /** @param {number} withinMs */
  #expectAnswer(withinMs) {
    this.#stopWatchdog();
    this.#watchdog = setTimeout(() => this.#lose(), withinMs);
  }

  #stopWatchdog() {
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
  }

  /** @param {Refused} refusal */
  #refused({ code, message }) {
    if (code === "not_found") this.#giveUp();
    else if (code === "unauthorized" || code === "banned") this.#reload();
    else this.#lose(code === "unavailable" ? null : message);
  }

  /** @param {number} code */
  #closed(code) {
    if (code === NOT_FOUND) this.#giveUp();
    else if (code === UNAUTHORIZED) this.#reload();
    else this.#lose();
  }

  #giveUp() {
    this.close();
    this.#setState("gone");
  }

  /** The page clears a stale cookie, or says why this player is not let in. */
  #reload() {
    this.close();
    this.#host.reload();
  }

  /** @param {string | null} [cause] */
  #lose(cause) {
    this.#disconnect();
    if (this.#failedHandshakes === MOST_FAILED_HANDSHAKES) this.#reportBlockedUpgrade();
    const blocked = this.#failedHandshakes >= MOST_FAILED_HANDSHAKES;
    this.#setState("lost", cause ?? (blocked ? NO_WEBSOCKETS : null));
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#retry = setTimeout(() => this.#reconnect(), pause * (0.5 + Math.random() / 2));
  }

  /** HTTP goes first, since Firefox delays each handshake by more the more of them have failed. */
  async #reconnect() {
    this.#disconnect();
    this.#httpCheck = new AbortController();
    const { signal } = this.#httpCheck;
    this.#expectAnswer(CONNECT_WITHIN_MS);
    const answer = await fetch(this.#url, { method: "HEAD", signal }).catch(() => null);
    if (signal.aborted) return;
    // A proxy answers 404 too, while it has no server to pass the request to.
    const fromServer = answer?.headers.get("content-type") === "application/json";
    const reachable = fromServer && answer.status < 500;
    // It is counted as failed until it opens.
    this.#failedHandshakes = reachable ? this.#failedHandshakes + 1 : 0;
    if (!reachable) this.#lose();
    else if (answer.status === 404) this.#giveUp();
    else this.connect();
  }

  /** The server logs the cause when a socket's address is asked for without an upgrade. */
  #reportBlockedUpgrade() {
    fetch(`${this.#url}/ws`).catch(() => {});
  }

  #disconnect() {
    this.#stopWatchdog();
    clearTimeout(this.#retry);
    this.#httpCheck?.abort();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {ConnectionState} state @param {string | null} [cause] */
  #setState(state, cause = null) {
    if (state === this.state && cause === this.cause) return;
    this.state = state;
    this.cause = cause;
    this.#onState();
  }
}
