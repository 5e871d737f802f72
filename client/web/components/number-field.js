/** A field for a deal's number. It shows only while the chosen game has numbered deals. */

import { el } from "../lib/dom.js";

/** @import { GameSelect } from "./game-field.js" */

const ABOUT = "Microsoft's deal of that number. Racers are told that the deal is a known one.";
// Digits, alone or in threes. So "1.5" is refused, and not read as 15.
const WRITTEN = /^(?:#|no\.?)?\s*(\d+|\d{1,3}(?:[,.'’\s]\d{3})+)$/i;

/**
 * The number in "#617", "11,982" or " 617 ". Null for a blank, and NaN for anything else.
 * @param {string} text
 */
export function parseDealNumber(text) {
  const plain = text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim();
  return plain ? Number(WRITTEN.exec(plain)?.[1].replace(/\D/g, "")) : null;
}

/** @param {GameSelect} game @param {number | null} [shown] */
export function numberField(game, shown) {
  const input = el("input", {
    name: "number",
    value: shown,
    inputmode: "numeric",
    maxlength: 40,
    autocomplete: "off",
    placeholder: "Optional, as in 617",
  });
  const element = el("label.field", el("span", "Deal number"), input, el("small", ABOUT));
  const read = () => (input.disabled ? null : parseDealNumber(input.value));

  function check() {
    const highest = game.chosen().highest_number ?? 0;
    element.hidden = !highest;
    input.disabled = !highest;
    const number = read() ?? 1;
    const problem = `Give a whole number from 1 to ${highest.toLocaleString("en")}.`;
    input.setCustomValidity(number >= 1 && number <= highest ? "" : problem);
  }
  game.select.addEventListener("input", check);
  input.addEventListener("input", check);
  check();
  return { element, input, read };
}
