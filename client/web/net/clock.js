/** The server's clock, kept as an offset from the page's own, so the device's may be wrong. */

/** The most that a racer is given back for lag at one move. */
export const LARGEST_CREDIT_MS = 300;

const SAMPLES = 8;

export class ServerClock {
  #offset = 0;
  /** @type {{offset: number, roundTrip: number}[]} */
  #samples = [];

  now() {
    return performance.now() + this.#offset;
  }

  /** The server has said `time`, so it is at least that late. @param {number} time */
  passed(time) {
    this.#offset = Math.max(this.#offset, time - performance.now());
  }

  /** A ping sent at `sentAt` was answered with `time`. @param {number} sentAt @param {number} time */
  measure(sentAt, time) {
    const roundTrip = performance.now() - sentAt;
    const offset = time - sentAt - roundTrip / 2;
    // The page's clock may stand still while a device sleeps, which spoils the earlier samples.
    const agreeing = this.#samples.filter(
      (earlier) => Math.abs(earlier.offset - offset) <= (earlier.roundTrip + roundTrip) / 2,
    );
    this.#samples = [...agreeing, { offset, roundTrip }].slice(-SAMPLES);
    this.#offset = this.#samples.reduce((a, b) => (a.roundTrip < b.roundTrip ? a : b)).offset;
  }
}
