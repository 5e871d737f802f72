/** Numbers and times, as the pages write them. */

/** "3:07", or "1:00:00". It rounds down; a countdown wants `timeLeft`. @param {number} ms */
export function clock(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  return `${head}:${twoDigits(seconds % 60)}`;
}

/** Reads "0:00" only once the time is up. @param {number} ms */
export const timeLeft = (ms) => clock(Math.ceil(ms / 1000) * 1000);

/** A finishing time: "3:07.4". @param {number} ms */
export const raceTime = (ms) => `${clock(ms)}.${Math.floor((Math.max(0, ms) % 1000) / 100)}`;

/** A length of time in words: "10 min", "1 min 30 s". @param {number} seconds */
export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (!minutes) return `${seconds} s`;
  return seconds % 60 ? `${minutes} min ${seconds % 60} s` : `${minutes} min`;
}

/** "Friday 1:10 AM", in the device's time zone. @param {number} at */
export const weekdayAndTime = (at) =>
  new Date(at).toLocaleString("en", { weekday: "long", hour: "numeric", minute: "2-digit" });

/** Heartbeats are a second apart, so more digits would mean nothing. @param {number} ms */
export const outageLength = (ms) => duration(Math.max(1, Math.round(ms / 1000)));

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };

/** "1st", "22nd". @param {number} place */
export const ordinal = (place) => `${place}${SUFFIXES[ORDINALS.select(place)]}`;

/** "1 card", "2 cards". @param {number} count @param {string} noun */
export const plural = (count, noun, nouns = `${noun}s`) => `${count} ${count === 1 ? noun : nouns}`;

/** "+12", "−3", "±0". @param {number} change */
export const signed = (change) => `${change > 0 ? "+" : change < 0 ? "−" : "±"}${Math.abs(change)}`;

/** @param {number} number */
const twoDigits = (number) => `${number}`.padStart(2, "0");
