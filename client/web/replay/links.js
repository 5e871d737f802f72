/** A position in an address: `#seat=1&move=40`, or `#seat=1&at_ms=61500` between two moves. */

/** @import { Playback } from "./playback.js" */

/** @param {Playback} playback */
export function fragmentOf({ run, move, moment }) {
  const onMove = run.frames[move].seq === moment.seq;
  return `#seat=${run.seat}&${onMove ? `move=${move}` : `at_ms=${Math.floor(moment.at)}`}`;
}

/**
 * Go as near as there is to the position that a fragment names.
 * @param {Playback} playback @param {string} fragment @returns {boolean} Whether it names one.
 */
export function followFragment(playback, fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const [seat, move, at] = ["seat", "move", "at_ms"].map((name) => {
    const text = fields.get(name) ?? "";
    return /^\d+$/.test(text) ? Number(text) : null;
  });
  if (seat !== null) playback.pick(seat);
  if (move !== null) playback.goTo(move);
  else if (at !== null) playback.seek(at);
  return (seat ?? move ?? at) !== null;
}
