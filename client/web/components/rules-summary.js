/** A game's rules at a glance, for the friend who was sent a link and has never heard of it. */

import { el, pageData } from "../lib/dom.js";

/** @param {{id: string, name: string}} game */
export function rulesSummary({ id, name }) {
  return el(
    "section",
    { class: "primer panel" },
    el("h2", {}, `New to ${name}?`),
    rulesOf(id, false),
  );
}

/** A list of them, and the way to their page. @param {string} game @param {boolean} inFull */
export function rulesOf(game, inFull) {
  /** @type {[title: string, text: string][]} */
  const rules = pageData().rules;
  const items = rules.map(([title, text]) =>
    el("li", {}, inFull ? [el("strong", {}, `${title}.`), ` ${text}`] : title),
  );
  return [
    el("ul", {}, items),
    el("a", { href: `/rules/${game}`, target: "_blank" }, "The rules, with pictures"),
  ];
}
