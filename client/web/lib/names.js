/** Shows players' names: as typed, isolated from the text around them, and told apart. */

import { el } from "./dom.js";

/** @typedef {{name: string, seat: number, bot?: boolean}} Named */

const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/gu;
const UNSEEN = /[\p{Default_Ignorable_Code_Point}\p{Mark}\p{White_Space}\u2800]/gu;
const TYPED_TAG = /(\(?#\d+\)?)+$/u;

/** Cyrillic and Greek letters, and digits, with the Latin letters that they pass for. */
const LOOKALIKES = "авекмнорстухѕіјαβεζηικμνορτυχ01i";
const PASS_FOR = "abekmhopctyxsljabezhlkmnoptyxoll";

/** @type {WeakMap<Named[], Set<number>>} */
const namesakesOf = new WeakMap();

/**
 * `<span class="name">`: the name, its seat's number if another racer's name looks the same, and
 * a label for a bot.
 * @param {Named} racer A seat or a standing. @param {Named[]} [seats] All of the race's seats.
 */
export function nameElement(racer, seats = []) {
  const { name, tag, label } = describe(racer, seats);
  return el(
    "span.name",
    el("bdi", name),
    tag ? [" ", el("span.badge", tag)] : null,
    label ? [" ", el("span.badge", label)] : null,
  );
}

/** The same as text, for a sentence or a label. @param {Named} racer @param {Named[]} [seats] */
export function nameText(racer, seats = []) {
  const { name, tag, label } = describe(racer, seats);
  return [`\u2068${name}\u2069`, tag, label && `(${label})`].filter(Boolean).join(" ");
}

/** The value for `data-colour`, which gives an element the racer's colour as `--racer-colour`. @param {number} seat */
export const colourOf = (seat) => seat % 6;

/** @param {Named} racer @param {Named[]} seats */
function describe(racer, seats) {
  const { bot } = seats.find(({ seat }) => seat === racer.seat) ?? racer;
  return {
    name: racer.name.replace(DIRECTION_CONTROLS, ""),
    tag: namesakes(seats).has(racer.seat) ? `#${racer.seat + 1}` : null,
    label: bot ? "bot" : null,
  };
}

/** The seats whose names look like another's. @param {Named[]} seats */
function namesakes(seats) {
  let found = namesakesOf.get(seats);
  if (!found) {
    const looks = seats.map(({ name }) => look(name));
    const shared = looks.map((each) => looks.indexOf(each) !== looks.lastIndexOf(each));
    found = new Set(seats.filter((_, index) => shared[index]).map(({ seat }) => seat));
    namesakesOf.set(seats, found);
  }
  return found;
}

/** A name without the differences that a reader would miss. @param {string} name */
export function look(name) {
  const plain = name.normalize("NFKD").replace(UNSEEN, "").toLowerCase().replace(TYPED_TAG, "");
  return [...plain].map((letter) => PASS_FOR[LOOKALIKES.indexOf(letter)] ?? letter).join("");
}
