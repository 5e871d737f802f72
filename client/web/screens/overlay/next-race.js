/**
 * Finds the race that an overlay moves on to: the rematch, or its player's next listed race, such
 * as a quick match. Other races are private to their links, so they cannot be found.
 */

import { request } from "../../lib/api.js";

/** @import { Session } from "../../net/session.js" */

/** @typedef {{id: string, seats: {player: string}[]}} ListedRace */
/** @typedef {{player: string | null, shows_lobbies: boolean}} Options */

const POLL_EVERY_MS = 3000;
/** So that an overlay which is left open after the stream stops asking. */
const POLL_FOR_MS = 60 * 60_000;
/** How long a result stays before a lobby may take its place. */
const RESULT_STAYS_MS = 8000;

export class NextRace {
  #session;
  #open;
  #options;
  /** @type {{id: string, session: Session} | null} */
  #linked = null;
  /** @type {Session | null} */
  #listed = null;
  #racingAt = -Infinity;
  #polls = 0;
  #timer = setInterval(() => this.#lookForPlayer(), POLL_EVERY_MS);

  /** @param {Session} session @param {(id: string) => Session} open @param {Options} options */
  constructor(session, open, options) {
    this.#session = session;
    this.#open = open;
    this.#options = options;
  }

  /** The next race's session, once it is time to show that race. The search then ends. */
  take() {
    if (this.#session.race?.status === "racing") this.#racingAt = performance.now();
    this.#followLink();
    const candidates = [this.#linked?.session, this.#listed];
    const next = candidates.find((session) => session && this.#isDue(session));
    if (!next) return null;
    clearInterval(this.#timer);
    this.#timer = 0;
    for (const session of candidates) if (session !== next) session?.close();
    return next;
  }

  get #calledOff() {
    return this.#session.race?.status === "cancelled" || this.#session.connectionState === "gone";
  }

  /** @param {Session} session */
  #isDue({ race, connectionState }) {
    if (!race || connectionState === "gone") return false;
    if (this.#calledOff) return true;
    if (race.status !== "waiting") return race.status !== "cancelled";
    return this.#options.shows_lobbies && performance.now() - this.#racingAt > RESULT_STAYS_MS;
  }

  /** A rematch that is called off leads back to the race before, which gets the next one. */
  #followLink() {
    const { race } = this.#session;
    const id = race?.rematch ?? (this.#calledOff ? race?.series.previous : null);
    if (!id || id === this.#linked?.id) return;
    this.#linked?.session.close();
    this.#linked = { id, session: this.#open(id) };
  }

  async #lookForPlayer() {
    const { player } = this.#options;
    const { race } = this.#session;
    if (!player || !(race?.status === "finished" || this.#calledOff || this.#leftLobby)) return;
    if (++this.#polls * POLL_EVERY_MS > POLL_FOR_MS) return clearInterval(this.#timer);
    /** @type {{racing: ListedRace[]} | null} */
    const listing = await request("GET", "/races").catch(() => null);
    const next = listing?.racing.find(
      ({ id, seats }) => id !== race?.id && seats.some((seat) => seat.player === player),
    );
    if (next && this.#timer) this.#listed ??= this.#open(next.id);
  }

  /** A rival may ask for a rematch, while the player looks for a new opponent. */
  get #leftLobby() {
    const { race } = this.#session;
    const seated = race?.seats.some(({ player }) => player === this.#options.player);
    return race?.status === "waiting" && race.series.previous !== null && !seated;
  }
}
