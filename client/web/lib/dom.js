/** Builds and finds elements. A string only ever becomes text, never markup. */

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Attribute */

/**
 * `el("button", {class: "button", disabled: false, onclick: go}, "Go")`. An attribute that is
 * false or null is left out, so write `"aria-pressed": String(on)`. Such a child is left out too.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, Attribute>} [attributes] @param {(Child | Child[])[]} children
 */
export const el = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/**
 * The same for SVG.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, Attribute>} [attributes] @param {(Child | Child[])[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} style More classes. @param {() => unknown} onclick @param {Child[]} content */
export const button = (style, onclick, ...content) =>
  el("button", { type: "button", class: `button ${style}`.trim(), onclick }, content);

/** @param {string} style @param {[term: Child | Child[], meaning: Child][]} entries */
export function definitionList(style, entries) {
  const items = entries.flatMap(([term, meaning]) => [el("dt", {}, term), el("dd", {}, meaning)]);
  return el("dl", { class: style }, items);
}

/** A list of keys and what they do. @param {[keys: string[], meaning: string][]} entries */
export function keyList(entries) {
  const kbd = (/** @type {string} */ key) => el("kbd", {}, key);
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

/** Replace an element's children. @param {Element} parent @param {(Child | Child[])[]} children */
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

/**
 * @template {Element} Built
 * @param {Built} element @param {Record<string, Attribute>} attributes @param {(Child | Child[])[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, `${value}`);
  }
  fill(element, ...children);
  return element;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
