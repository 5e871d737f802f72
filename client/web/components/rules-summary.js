/** A short summary of a game's rules. */

import { el, pageData } from "../lib/dom.js";

/** @param {{id: string, name: string}} game */
export function rulesSummary({ id, name }) {
  const heading = el("h2", `New to ${name}?`);
  return el("section.rules-summary.panel.stack.gap-2", heading, rulesOf(id, false));
}

/** The rules as a list, and a link to their page. @param {string} game @param {boolean} inFull */
export function rulesOf(game, inFull) {
  /** @type {[title: string, text: string][]} */
  const rules = pageData().rules;
  const items = rules.map(([title, text]) =>
    el("li", inFull ? [el("strong", `${title}.`), ` ${text}`] : title),
  );
  return [
    el("ul", items),
    el("a", { href: `/rules/${game}`, target: "_blank" }, "The rules, with pictures"),
  ];
}
