/** Who leads a race. A lead counts once it has lasted, so that a close race is not noisy. */

export class Lead {
  /** @type {number | null} */
  seat = null;
  /** @type {{seat: number, since: number} | null} */
  #ahead = null;

  /**
   * Whether the first of the racers has just become the leader.
   * @param {{seat: number, place: number}[]} racers Best first.
   * @param {number} now @param {number} holdMs
   */
  changed([first, second], now, holdMs) {
    if (!second || second.place === 1) this.#ahead = null;
    else if (this.#ahead?.seat !== first.seat) this.#ahead = { seat: first.seat, since: now };
    if (!this.#ahead || first.seat === this.seat || now - this.#ahead.since < holdMs) return false;
    this.seat = first.seat;
    return true;
  }
}
