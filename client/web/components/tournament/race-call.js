/** Takes an entrant to their race, once, with a sound and a short countdown. */

import { keepTrying, playerId } from "../../lib/api.js";
import { goTo } from "../../lib/site.js";
import { sound } from "../../lib/sound.js";
import { remember, remembered } from "../../lib/storage.js";
import { isLastRace } from "../last-race.js";
import { pollRace } from "../race-polling.js";
import { loadRace } from "../races.js";

/** @import { Race } from "../../net/messages.js" */
/** @import { OwnSeat } from "./next-step.js" */

const NOTICE_MS = 3000;
const KEY = "called-to";

export class RaceCall {
  /** @type {OwnSeat | null} Null until the race has been read. */
  seat = null;
  /** @type {number | null} When the page leaves for the race, by `performance.now()`. */
  leavesAt = null;

  /** @type {string | null} */
  #race = null;
  #polling = new AbortController();
  #leaving = new AbortController();
  #onChange;
  #noticeMs;

  /** @param {() => void} onChange @param {number} [noticeMs] */
  constructor(onChange, noticeMs = NOTICE_MS) {
    this.#noticeMs = noticeMs;
    this.#onChange = onChange;
    // Back may bring this page out of the browser's cache, just as it was left.
    addEventListener("pageshow", ({ persisted }) => persisted && this.stay());
    addEventListener("pagehide", () => this.#leaving.abort());
  }

  /** Whether the race still needs the player. */
  get needed() {
    return this.#race !== null && this.seat?.state !== "done" && this.seat?.state !== "left_out";
  }

  /** @param {string | null} race The one that the player is drawn in now. */
  follow(race) {
    if (race === this.#race) return;
    this.#race = race;
    this.seat = null;
    this.#watch();
  }

  stay() {
    this.#watch();
    this.#onChange();
  }

  #watch() {
    this.#leaving.abort();
    this.leavesAt = null;
    this.#polling.abort();
    this.#polling = new AbortController();
    if (this.#race) pollRace(this.#race, this.#polling.signal, (race) => race && this.#read(race));
  }

  /** @param {Race} race */
  #read(race) {
    this.seat = { state: stateIn(race), startBy: race.start_by };
    // Whoever has been there, or has chosen to stay, is here on purpose.
    const fresh = !isLastRace(race.id) && remembered(KEY, "", "sessionStorage") !== race.id;
    if (fresh || !this.needed) this.#polling.abort();
    if (fresh && this.needed) this.#call(race);
    this.#onChange();
  }

  /** @param {Race} race */
  #call({ id, url, created_at, start_by }) {
    // The notice must not use up a short lobby.
    const notice = Math.min(this.#noticeMs, (start_by - created_at) / 4);
    remember(KEY, id, "sessionStorage");
    sound("warning");
    this.leavesAt = performance.now() + notice;
    this.#leaving = new AbortController();
    const { signal } = this.#leaving;
    const leave = async () => {
      // Leaving while the server is away would end on the browser's error page, for good.
      await loadRace(id);
      if (signal.aborted) return;
      // A tab in the background leaves the race to one that is there already.
      if (document.hidden && isLastRace(id)) this.stay();
      else goTo(url);
    };
    setTimeout(keepTrying, notice, leave, signal);
  }
}

/** @param {Race} race @returns {OwnSeat["state"]} */
function stateIn({ seats, status }) {
  const seat = seats.find(({ player }) => player === playerId());
  if (!seat || status === "cancelled") return "left_out";
  if (seat.status === "waiting") return seat.ready ? "ready" : "lobby";
  return seat.status === "racing" ? "racing" : "done";
}
