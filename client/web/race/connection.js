/** A race's socket, which comes back by itself and notices when it has died in silence. */

import { ServerClock } from "./clock.js";

/** @import { ServerMessage } from "./messages.js" */
/** @typedef {"connecting" | "open" | "lost" | "gone"} Link `gone`: there is no such race. */

const PING_EVERY_MS = 10_000;
const ANSWER_WITHIN_MS = 5_000;
const WHEN_IN_DOUBT_MS = 2_500;
const CONNECT_WITHIN_MS = 10_000;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4_000;
const UNAUTHORIZED = 4401;
const NOT_FOUND = 4404;

export class Connection {
  clock = new ServerClock();
  /** @type {Link} */
  link = "connecting";

  #path;
  #onMessage;
  #onLink;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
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
    this.connect();
  }

  /** Open a new socket, in place of the present one. */
  connect() {
    if (this.#life.signal.aborted) return;
    this.#hangUp();
    if (this.link === "open") this.#setLink("connecting");
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${this.#path}/ws`);
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#closed(code);
    this.#socket = socket;
    this.#expectAnswer(CONNECT_WITHIN_MS);
  }

  /** Send a message, or say false when there is no open socket. @param {object} message */
  send(message) {
    if (this.link !== "open" || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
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
    if (message.type === "pong") return this.clock.measure(message.t, message.now);
    if (message.type !== "snapshot") return this.#onMessage(message);
    const wasOpen = this.link === "open";
    this.link = "open";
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

  #wake() {
    if (document.hidden) return;
    if (this.link === "lost") this.connect();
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

  /** @param {number} code */
  #closed(code) {
    if (code === NOT_FOUND) return this.#giveUp();
    if (code !== UNAUTHORIZED) return this.#lose();
    // The page clears a stale cookie, or says why this player is not let in.
    this.close();
    location.reload();
  }

  #giveUp() {
    this.close();
    this.#setLink("gone");
  }

  #lose() {
    const neverOpened = this.link !== "open";
    this.#hangUp();
    this.#setLink("lost");
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#retry = setTimeout(() => this.connect(), pause * (0.5 + Math.random() / 2));
    if (neverOpened) this.#askWhy();
  }

  /** A browser hides why a handshake failed. Asking over HTTP also clears a stale cookie. */
  async #askWhy() {
    const answer = await fetch(this.#path).catch(() => null);
    if (answer?.status === 404) this.#giveUp();
  }

  #hangUp() {
    this.#standDown();
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {Link} link */
  #setLink(link) {
    if (link === this.link) return;
    this.link = link;
    this.#onLink();
  }
}
