/** A live race's racers, in order. */

import { rank } from "./ranking.js";

/** @import { Race } from "../race/messages.js" */
/** @import { Roster } from "./ranking.js" */

export class Field {
  /** @type {Roster} */
  roster = [];
  /** @type {Map<number, {score: number, scoredAt: number}>} */
  #scores = new Map();
  #changes = 0;

  /**
   * Call it after each message. A tie goes to whoever had the score first, which no snapshot says:
   * racers who were level already when this page opened share their place.
   * @param {Race} race
   */
  note({ seats }) {
    this.#changes += 1;
    for (const { seat, score, status } of seats) {
      const known = this.#scores.get(seat);
      if (status === "waiting" || known?.score === score) continue;
      this.#scores.set(seat, { score, scoredAt: known ? this.#changes : 0 });
    }
    const renamed = seats.some(({ seat, name }, index) => {
      const before = this.roster[index];
      return before?.seat !== seat || before.name !== name;
    });
    if (renamed || seats.length !== this.roster.length) this.roster = seats;
  }

  /** @param {Race} race */
  ranked({ seats, standings }) {
    const final = new Map(standings?.map(({ seat, place }) => [seat, place]));
    /** @param {number} seat */
    const scoredAt = (seat) => final.get(seat) ?? this.#scores.get(seat)?.scoredAt ?? 0;
    return rank(seats.map((seat) => ({ ...seat, scoredAt: scoredAt(seat.seat) })));
  }
}
