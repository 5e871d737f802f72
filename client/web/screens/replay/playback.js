/** A replay's state: its moment, its picked racer, and whether it is playing. */

import { onAbort } from "../../lib/lifetime.js";
import { movesBy } from "./timeline.js";

/** @import { Review } from "./review.js" */
/** @import { Moment, Run, Timeline } from "./timeline.js" */

export const SPEEDS = [0.5, 1, 2, 4, 8, 16];

/** A tab in the background gets no frames, and must not skip ahead when it comes back. */
const LONGEST_FRAME_MS = 250;

/** @typedef {"played" | "stepped" | "jumped" | "set"} Cause */

export class Playback {
  /** @type {Moment} */
  moment = { at: 0, seq: 0 };
  speed = 1;
  faceUp = false;
  enlarged = false;
  /** @type {Map<number, Review>} */
  reviews = new Map();

  /** @type {Set<(cause: Cause) => void>} */
  #listeners = new Set();
  #frame = 0;

  /** @param {Timeline} timeline @param {number | null} [seat] */
  constructor(timeline, seat = null) {
    this.timeline = timeline;
    /** @type {Run} The run that steps, the move list and the review are about. */
    this.run = timeline.runs.find((run) => run.seat === seat) ?? timeline.runs[0];
  }

  get playing() {
    return this.#frame !== 0;
  }

  /** How many commands the picked racer has made by now. */
  get move() {
    return movesBy(this.run, this.moment);
  }

  /** @param {(cause: Cause) => void} listener @param {AbortSignal} signal */
  subscribe(listener, signal) {
    this.#listeners.add(listener);
    onAbort(signal, () => this.#listeners.delete(listener));
  }

  /** @param {Partial<Pick<Playback, "speed" | "faceUp" | "enlarged" | "reviews">>} settings */
  set(settings) {
    Object.assign(this, settings);
    this.#emit("set");
  }

  /** @param {number} seat */
  pick(seat) {
    this.run = this.timeline.runs.find((run) => run.seat === seat) ?? this.run;
    this.#emit("set");
  }

  /** @param {number} at Milliseconds since the start. */
  seek(at) {
    this.#moveTo(at);
    this.#emit("jumped");
  }

  /** Pause just after one of the picked racer's commands. @param {number} move */
  goTo(move) {
    const { frames } = this.run;
    const cause = Math.abs(move - this.move) === 1 ? "stepped" : "jumped";
    this.#halt();
    if (move >= frames.length) this.#moveTo(this.timeline.duration);
    else {
      const { at, seq } = frames[Math.max(0, move)];
      this.moment = { at, seq };
    }
    this.#emit(cause);
  }

  /** From the end, it starts again. */
  play() {
    if (this.playing) return;
    if (this.moment.at >= this.timeline.duration) this.goTo(0);
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      this.#moveTo(this.moment.at + Math.min(now - before, LONGEST_FRAME_MS) * this.speed);
      before = now;
      this.#frame = this.moment.at < this.timeline.duration ? requestAnimationFrame(advance) : 0;
      this.#emit("played");
    };
    this.#frame = requestAnimationFrame(advance);
    this.#emit("set");
  }

  pause() {
    this.#halt();
    this.#emit("set");
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  #halt() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
  }

  /** @param {number} at */
  #moveTo(at) {
    this.moment = { at: Math.max(0, Math.min(at, this.timeline.duration)), seq: Infinity };
  }

  /** @param {Cause} cause */
  #emit(cause) {
    for (const listener of this.#listeners) listener(cause);
  }
}
