/** A deal that a form gives in place of a grade: by number, or else by seed. */

import { find } from "../lib/dom.js";
import { seedField } from "./seed-field.js";

/** @import { numberField } from "./number-field.js" */

/**
 * Disables the fields that the given deal overrides.
 * @param {HTMLElement} form @param {HTMLInputElement} seed
 * @param {ReturnType<typeof numberField>} number
 * @param {HTMLSelectElement} game
 * @returns {() => {seed?: string, number?: number} | null} Reads it.
 */
export function givenDeal(form, seed, number, game) {
  const readSeed = seedField(seed);
  function read() {
    const typed = number.read();
    if (typed !== null) return { number: typed };
    return readSeed() ? { seed: readSeed() } : null;
  }
  function disableOverridden() {
    seed.disabled = number.read() !== null;
    find("[name=deal]", form).toggleAttribute("disabled", read() !== null);
  }
  for (const each of [form, game]) each.addEventListener("input", disableOverridden);
  disableOverridden();
  return read;
}
