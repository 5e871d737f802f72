/** The people whose lines this browser does not show, in any race or tab. */

import { remember, remembered } from "../../lib/storage.js";

/** @typedef {{player: string, name: string}} Person */

const KEY = "muted";
const MOST_MUTED = 500;

/** @type {Set<() => void>} */
const listeners = new Set();
/** @type {Person[]} */
let people = remembered(KEY, []);

window.addEventListener("storage", ({ key }) => {
  if (key?.endsWith(KEY)) change(remembered(KEY, []));
});

export const muted = {
  all: () => people,

  /** @param {{player: string}} person */
  has: ({ player }) => people.some((each) => each.player === player),

  /** @param {Person} person @param {boolean} on */
  set({ player, name }, on) {
    const others = people.filter((each) => each.player !== player);
    change(on ? [...others, { player, name }].slice(-MOST_MUTED) : others);
    remember(KEY, people);
  },

  /** @param {() => void} listener */
  subscribe: (listener) => listeners.add(listener),
};

/** @param {Person[]} next */
function change(next) {
  people = next;
  for (const listener of listeners) listener();
}
