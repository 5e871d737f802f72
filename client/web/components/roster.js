/** A live race's racers, in order. */

import { racerOf, rank } from "./racers.js";

/** @import { Race } from "../net/messages.js" */
/** @import { Roster } from "./racers.js" */

export class Field {
  /** @type {Roster} */
  roster = [];

  /** It also brings the roster up to date. @param {Race} race */
  ranked({ seats }) {
    const renamed = seats.some(({ seat, name }, index) => {
      const before = this.roster[index];
      return before?.seat !== seat || before.name !== name;
    });
    if (renamed || seats.length !== this.roster.length) this.roster = seats;
    return rank(seats.map(racerOf));
  }
}
