/**
 * Finds the race that an overlay moves on to: the rematch, or its player's next listed race, such
 * as a quick match. Other races are private to their links, so they cannot be found.
 */

import { openSession } from "../../components/page-session.js";
import { request } from "../../lib/api.js";

/** @import { Session } from "../../net/session.js" */

/** @typedef {{id: string, game: string, seats: {player: string}[]}} ListedRace */

const POLL_EVERY_MS = 3000;
/** So that an overlay which is left open after the stream stops asking. */
const POLL_FOR_MS = 60 * 60_000;

export class NextRace {
  #session;
  #player;
  /** @type {{id: string, session: Session} | null} */
  #rematch = null;
  /** @type {Session | null} */
  #listed = null;
  #polls = 0;
  #timer = setInterval(() => this.#lookForPlayer(), POLL_EVERY_MS);

  /** @param {Session} session @param {string | null} player */
  constructor(session, player) {
    this.#session = session;
    this.#player = player;
    session.subscribe(() => this.#noteRematch());
    this.#noteRematch();
  }

  /** The next race's session, once that race has counted down. The search then ends. */
  take() {
    const candidates = [this.#rematch?.session, this.#listed];
    const next = candidates.find((session) => session?.race?.starts_at);
    if (!next) return null;
    clearInterval(this.#timer);
    this.#player = null;
    for (const session of candidates) if (session !== next) session?.close();
    return next;
  }

  /** A rematch that is cancelled gets a successor. */
  #noteRematch() {
    const id = this.#session.race?.rematch;
    if (!id || id === this.#rematch?.id) return;
    this.#rematch?.session.close();
    this.#rematch = { id, session: openSession(id, this.#session.game) };
  }

  async #lookForPlayer() {
    const { race, game } = this.#session;
    if (!this.#player || (race?.status !== "finished" && race?.status !== "cancelled")) return;
    if (++this.#polls * POLL_EVERY_MS > POLL_FOR_MS) return clearInterval(this.#timer);
    /** @type {{racing: ListedRace[]} | null} */
    const listing = await request("GET", "/races").catch(() => null);
    const next = listing?.racing.find(
      (other) =>
        other.game === game.id && other.seats.some(({ player }) => player === this.#player),
    );
    if (next) this.#listed ??= openSession(next.id, game);
  }
}
