/** Somebody who is in mid-word when the cards are dealt must not play the word's last letters. */

/** A pause this long ends the typing. Enter ends it at once. */
const PAUSE_MS = 600;

/** @param {HTMLInputElement} input */
export function dropStrayKeys(input) {
  let typedAt = -Infinity;

  /** @param {KeyboardEvent} event */
  function press(event) {
    const now = performance.now();
    const stray = input.closest("[hidden]") && now - typedAt < PAUSE_MS;
    if (stray) event.stopPropagation();
    if (stray || event.target === input) typedAt = event.key === "Enter" ? -Infinity : now;
  }
  addEventListener("keydown", press, { capture: true });
}
