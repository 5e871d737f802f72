/** A field for a deal's number. It shows only while the chosen game has numbered deals. */

import { parseDealNumber } from "../lib/deal-numbers.js";
import { el } from "../lib/dom.js";

/** @import { GameSelect } from "./game-field.js" */

const ABOUT = "Microsoft's deal of that number. Racers are told that the deal is a known one.";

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
