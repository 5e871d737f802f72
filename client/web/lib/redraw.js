/** Draws a part of a page anew, and keeps the elements that stay, so the focus and a press do too. */

import { el } from "./dom.js";

/** @import { Children } from "./dom.js" */

/** The reader sets these, by unfolding or pressing something. */
const READERS_OWN = ["open", "aria-busy"];

/**
 * An element that is kept keeps its old listeners, so a button here needs a `data-action`.
 * @param {HTMLElement} parent It takes the focus from an element that goes.
 * @param {Children} children
 */
export function redraw(parent, ...children) {
  const focused = parent.querySelector(":focus");
  patch(parent, el("div", ...children));
  if (!focused || focused.isConnected) return;
  const alike = [...parent.getElementsByTagName(focused.tagName)];
  const moved = alike.find((each) => sameTag(focused, each));
  (moved instanceof HTMLElement ? moved : parent).focus({ preventScroll: true });
}

/** @param {Node} shown @param {Node} wanted */
function patch(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  for (const [index, node] of fresh.entries()) {
    const there = old[index];
    if (!there) shown.appendChild(node);
    else if (there.isEqualNode(node)) continue;
    else if (sameTag(there, node)) patch(there, node);
    else there.replaceWith(node);
  }
  for (const node of old.slice(fresh.length)) node.remove();
}

/** @param {Node} a @param {Node} b */
const sameTag = (a, b) => a instanceof Element && b instanceof Element && tagOf(a) === tagOf(b);

/** @param {Element} element */
function tagOf({ tagName, attributes }) {
  const drawn = [...attributes].filter(({ name }) => !READERS_OWN.includes(name));
  return JSON.stringify([tagName, drawn.map(({ name, value }) => [name, value])]);
}
