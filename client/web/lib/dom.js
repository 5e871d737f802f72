/** Builds and finds elements. A string only ever becomes text, never markup. */

import { ROOT } from "./site.js";

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {(Child | Child[])[]} Children */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Attribute */
/** @typedef {[attributes: Record<string, Attribute>, ...children: Children] | Children} Content */

/**
 * `el("button.button.primary", {disabled: false, onclick: go}, "Go")`. The attributes are optional.
 * One that is false or null is left out, so write `"aria-pressed": String(on)`. So is such a child.
 * An `href` or a `src` that begins with "/" gets the site's path.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector @param {Content} content
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  if (classes.length) element.className = classes.join(" ");
  return build(element, content);
}

/** @template {keyof SVGElementTagNameMap} Tag @param {Tag} tag @param {Content} content */
export const svg = (tag, ...content) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), content);

/** @param {string} style More classes. @param {() => unknown} onclick @param {Child[]} content */
export const button = (style, onclick, ...content) =>
  el("button", { type: "button", class: `button ${style}`.trim(), onclick }, content);

/** @param {string} style @param {[term: Child | Child[], meaning: Child][]} entries */
export function definitionList(style, entries) {
  const items = entries.flatMap(([term, meaning]) => [el("dt", term), el("dd", meaning)]);
  return el("dl", { class: style }, items);
}

/** A list of keys and what they do. @param {[keys: string[], meaning: string][]} entries */
export function keyList(entries) {
  const kbd = (/** @type {string} */ key) => el("kbd", key);
  return definitionList(
    "keys",
    entries.map(([keys, meaning]) => [keys.map(kbd), meaning]),
  );
}

/** Add a line to a log, and drop the oldest beyond `most`. @param {Element} log @param {Node} line @param {number} most */
export function appendLine(log, line, most) {
  log.append(line);
  if (log.children.length > most) log.firstElementChild?.remove();
}

/** Replace an element's children. @param {Element} parent @param {Children} children */
export function fill(parent, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/** Write only a change, so that a live region says nothing twice. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * An element that must be there.
 * @template {Element} [Found=HTMLElement]
 * @param {string} selector @param {ParentNode} [root] @returns {Found}
 */
export function find(selector, root = document) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {Found} */ (found);
}

/** What the server put in `<script type="application/json" id="…">`. @param {string} id */
export const pageData = (id = "page-data") => JSON.parse(find(`#${id}`).textContent ?? "");

/** @template {Element} Built @param {Built} element @param {Content} content */
function build(element, content) {
  const [attributes, ...children] = content[0]?.constructor === Object ? content : [{}, ...content];
  for (const [name, value] of Object.entries(
    /** @type {Record<string, Attribute>} */ (attributes),
  )) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (/^(href|src)=\//.test(`${name}=${value}`)) element.setAttribute(name, ROOT + value);
    else if (value !== false && value != null) element.setAttribute(name, `${value}`);
  }
  fill(element, .../** @type {Children} */ (children));
  return element;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
