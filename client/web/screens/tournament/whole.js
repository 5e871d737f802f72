/** Adds what a large tournament's socket leaves out, for a reader who has asked to see it all. */

import { ApiError, request } from "../../lib/api.js";
import { matchKey, merged, raceKey, STREAMED } from "../../net/tournament-view.js";

/** @import { Tournament } from "../../net/tournament-view.js" */

/** The answer may be a megabyte, and the socket keeps the top and the latest current meanwhile. */
const RELOAD_AFTER_MS = 10_000;

/** @param {string} id @returns {Promise<Tournament>} */
export const loadTournament = (id) => request("GET", `/tournaments/${id}`);

/** @param {Tournament} streamed */
export const isPartial = ({ rows, standings, races, matches }) =>
  rows > standings.length || races.length >= STREAMED.races || matches.length >= STREAMED.matches;

export class Whole {
  /** @type {Tournament | null} */
  #loaded = null;
  #timer = 0;
  #id;
  #onLoad;

  /** @param {string} id @param {() => void} onLoad */
  constructor(id, onLoad) {
    this.#id = id;
    this.#onLoad = onLoad;
  }

  get shown() {
    return this.#loaded !== null;
  }

  async load() {
    this.#loaded = await loadTournament(this.#id);
    this.#onLoad();
  }

  /** The socket has had news, so the rest may have changed too. */
  outdate() {
    if (!this.#loaded || this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      if (document.hidden) return this.outdate();
      this.load().catch((error) => {
        if (!(error instanceof ApiError)) throw error;
        this.outdate();
      });
    }, RELOAD_AFTER_MS);
  }

  /** @param {Tournament} streamed @returns {Tournament} */
  around(streamed) {
    if (!this.#loaded || !isPartial(streamed)) return streamed;
    const { standings, races, matches } = this.#loaded;
    const top = new Set(streamed.standings.map(({ player }) => player));
    const own = streamed.you?.standing;
    const rest = standings
      .filter(({ player }) => !top.has(player))
      .map((row) => (row.player === own?.player ? own : row))
      .filter(({ place }) => place)
      .sort((a, b) => a.place - b.place);
    const standing = (/** @type {{round: number}} */ { round }) => round <= streamed.round;
    return {
      ...streamed,
      standings: [...streamed.standings, ...rest],
      races: merged(
        races.filter((race) => race.status === "void" || standing(race)),
        streamed.races,
        raceKey,
      ),
      matches: merged(matches.filter(standing), streamed.matches, matchKey),
    };
  }
}
