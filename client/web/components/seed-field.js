/** A field for a seed. A pasted seed often has stray spaces, which would change the deal. */

import { el } from "../lib/dom.js";

/**
 * White space round the seed is left out, unless the visitor says that it belongs to the seed.
 * @param {HTMLInputElement} input Inside a label.
 * @returns {() => string} Reads the seed.
 */
export function seedField(input) {
  const keep = el("input", { type: "checkbox" });
  const choice = el("label.check", keep, "Keep the spaces round the seed");
  const trimmed = () => input.value.replace(/^[\s\u200b]+|[\s\u200b]+$/g, "");
  const offerChoice = () => {
    choice.hidden = input.value === trimmed();
    keep.checked &&= !choice.hidden;
  };
  input.closest("label")?.after(choice);
  input.addEventListener("input", offerChoice);
  offerChoice();
  return () => (keep.checked ? input.value : trimmed());
}
