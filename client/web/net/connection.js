/** A race's socket, which comes back by itself and notices when it has died in silence. */

import { playerId } from "../lib/api.js";
import { ServerClock } from "./clock.js";

/** @import { Refused, ServerMessage } from "./messages.js" */
/** @typedef {"connecting" | "open" | "lost" | "gone"} Link `gone`: there is no such race. */

const PING_EVERY_MS = 10_000;
const ANSWER_WITHIN_MS = 5_000;
const WHEN_IN_DOUBT_MS = 2_500;
const STALLED_AFTER_MS = 1_000;
const CONNECT_WITHIN_MS = 10_000;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4_000;
const UNAUTHORIZED = 4401;
const NOT_FOUND = 4404;
/** A server that stops may answer over HTTP and then miss a handshake, but not this often. */
const HANDSHAKES_TO_BLAME_A_PROXY = 4;
const NO_WEBSOCKETS =
  "The server answers, but WebSockets do not get through, and races need them. " +
  "Try another network. If it is the same there, the site's proxy does not pass them.";

export class Connection {
  clock = new ServerClock();
  /** @type {Link} */
  link = "connecting";
  /** @type {string | null} Why the link is lost, if waiting will not mend it. */
  cause = null;

  #path;
  #onMessage;
  #onLink;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {AbortController | null} */
  #asking = null;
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
   * @param {string} raceId
   * @param {{onMessage: (message: ServerMessage) => void, onLink: () => void}} listeners
   */
  constructor(raceId, { onMessage, onLink }) {
    this.#path = `/api/v1/races/${encodeURIComponent(raceId)}`;
    this.#onMessage = onMessage;
    this.#onLink = onLink;
    const { signal } = this.#life;
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    for (const type of ["online", "pageshow"]) {
      window.addEventListener(type, () => this.#wake(), { signal });
    }
    window.addEventListener("offline", () => this.#doubt(), { signal });
    this.connect();
  }

  /** Whether answers have stopped coming. It is known well before the socket is given up. */
  get stalled() {
    const silence = performance.now() - (this.#silentSince ?? Infinity);
    return this.link !== "open" || silence > STALLED_AFTER_MS;
  }

  /** Open a new socket, in place of the present one. */
  connect() {
    if (this.#life.signal.aborted) return;
    this.#hangUp();
    if (this.link === "open") this.#setLink("connecting");
    const address = `${location.origin.replace(/^http/, "ws")}${this.#path}/ws`;
    const socket = new WebSocket(`${address}?player=${playerId() ?? ""}`);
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
    if (this.link !== "open" || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    this.#silentSince ??= performance.now();
    // Not every message has an answer, so silence is first met with a ping.
    this.#watchdog ||= setTimeout(() => this.#probe(WHEN_IN_DOUBT_MS), WHEN_IN_DOUBT_MS);
    return true;
  }

  close() {
    this.#life.abort();
    clearInterval(this.#pinger);
    this.#hangUp();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#standDown();
    this.#silentSince = null;
    if (message.type === "refused") return this.#refused(message);
    if (message.type === "pong") return this.clock.measure(message.t, message.now);
    if (message.type !== "snapshot") return this.#onMessage(message);
    const wasOpen = this.link === "open";
    this.link = "open";
    this.cause = null;
    this.#failures = 0;
    this.clock.passed(message.now);
    this.#onMessage(message);
    if (wasOpen) return;
    this.#probe();
    this.#onLink();
  }

  #probe(withinMs = ANSWER_WITHIN_MS) {
    if (this.send({ type: "ping", t: performance.now() })) this.#expectAnswer(withinMs);
    else if (this.link === "open") this.#lose();
  }

  /** A server on this machine or network may still answer, so the socket is not given up yet. */
  #doubt() {
    this.#silentSince = -Infinity;
    this.#probe(WHEN_IN_DOUBT_MS);
  }

  #wake() {
    if (document.hidden) return;
    if (this.link === "lost") this.#reconnect();
    else this.#probe(WHEN_IN_DOUBT_MS);
  }

  /** @param {number} withinMs */
  #expectAnswer(withinMs) {
    this.#standDown();
    this.#watchdog = setTimeout(() => this.#lose(), withinMs);
  }

  #standDown() {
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
    this.#setLink("gone");
  }

  /** The page clears a stale cookie, or says why this player is not let in. */
  #reload() {
    this.close();
    location.reload();
  }

  /** @param {string | null} [cause] */
  #lose(cause) {
    this.#hangUp();
    if (this.#failedHandshakes === HANDSHAKES_TO_BLAME_A_PROXY) this.#tellTheHost();
    const blocked = this.#failedHandshakes >= HANDSHAKES_TO_BLAME_A_PROXY;
    this.#setLink("lost", cause ?? (blocked ? NO_WEBSOCKETS : null));
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#retry = setTimeout(() => this.#reconnect(), pause * (0.5 + Math.random() / 2));
  }

  /** HTTP goes first, since Firefox delays each handshake by more the more of them have failed. */
  async #reconnect() {
    this.#hangUp();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.#expectAnswer(CONNECT_WITHIN_MS);
    const answer = await fetch(this.#path, { method: "HEAD", signal }).catch(() => null);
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
  #tellTheHost() {
    fetch(`${this.#path}/ws`).catch(() => {});
  }

  #hangUp() {
    this.#standDown();
    clearTimeout(this.#retry);
    this.#asking?.abort();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {Link} link @param {string | null} [cause] */
  #setLink(link, cause = null) {
    if (link === this.link && cause === this.cause) return;
    this.link = link;
    this.cause = cause;
    this.#onLink();
  }
}
