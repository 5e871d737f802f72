/** A position in an address: `#seat=1&move=40`, or `#seat=1&at_ms=61500` between two moves. */

import { plural, raceTime } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";

/** @import { Playback } from "./playback.js" */

/** @param {Playback} playback */
export function fragmentOf({ run, move, moment }) {
  const onMove = run.frames[move].seq === moment.seq;
  return `#seat=${run.seat}&${onMove ? `move=${move}` : `at_ms=${Math.floor(moment.at)}`}`;
}

/** @param {string} fragment */
export function namesPosition(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  return ["seat", "move", "at_ms"].some((name) => fields.has(name));
}

/**
 * Go as near as there is to the position that a fragment names.
 * @param {Playback} playback @param {string} fragment
 * @returns {string} What it names that is not there, and what is shown instead. Empty if all is.
 */
export function followFragment(playback, fragment) {
  const { runs, duration } = playback.timeline;
  const fields = new URLSearchParams(fragment.slice(1));
  const [seat, move, at] = ["seat", "move", "at_ms"].map((name) => wholeNumber(fields.get(name)));
  const shown = () => nameText(playback.run, runs);
  if ([seat, move, at].includes(Number.NaN)) {
    playback.goTo(0);
    return "This link's position cannot be read: check that the link is whole. This is the start.";
  }
  if (seat !== null && !runs.some((run) => run.seat === seat)) {
    playback.goTo(0);
    return `This link is to seat ${seat}, where nobody raced. This is the start of ${shown()}’s run.`;
  }
  if (seat !== null) playback.pick(seat);
  const last = playback.run.frames.length - 1;
  if (move !== null) {
    playback.goTo(move);
    if (move <= last) return "";
    return `This link is to move ${move}, but ${shown()} made ${plural(last, "move")}. This is the end.`;
  }
  if (at !== null) playback.seek(at);
  if (at === null || at <= duration) return "";
  return `This link is to ${raceTime(at)}, but the race took ${raceTime(duration)}. This is the end.`;
}

/** Null if it is absent, and NaN if it is anything but digits. @param {string | null} text */
function wholeNumber(text) {
  if (text === null) return null;
  return /^\d{1,15}$/.test(text) ? Number(text) : Number.NaN;
}
