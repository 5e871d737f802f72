/** The player's options, kept in this browser and shared by its tabs. */

import { remember, remembered } from "./storage.js";

const KEY = "table";

const DEFAULTS = {
  autoplay: false,
  sound: true,
  fourColours: false,
  leftHanded: false,
  shortcuts: true,
};

/** @typedef {keyof typeof DEFAULTS} Preference */

/** @type {Set<() => void>} */
const listeners = new Set();
let chosen = load();

window.addEventListener("storage", ({ key }) => {
  if (key?.endsWith(KEY)) change(load());
});

export const preferences = {
  /** @param {Preference} name */
  get: (name) => (typeof chosen[name] === "boolean" ? chosen[name] : DEFAULTS[name]),

  /** @param {Preference} name @param {boolean} value */
  set(name, value) {
    change({ ...chosen, [name]: value });
    remember(KEY, chosen);
  },

  /** @param {() => void} listener @returns {() => void} */
  subscribe(listener) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
};

/** @returns {Partial<typeof DEFAULTS>} */
function load() {
  return remembered(KEY, {});
}

/** @param {Partial<typeof DEFAULTS>} values */
function change(values) {
  chosen = values;
  for (const listener of listeners) listener();
}
