/** A game's rules at a glance, for the friend who was sent a link and has never heard of it. */

import { el, pageData } from "../lib/dom.js";

/** @param {{id: string, name: string}} game */
export function primer({ id, name }) {
  return el(
    "section",
    { class: "primer panel" },
    el("h2", {}, `New to ${name}?`),
    rulesInBrief(id),
  );
}

/** A list of them, and the way to the rest. @param {string} game */
export function rulesInBrief(game) {
  /** @type {string[]} */
  const rules = pageData().rules_in_brief;
  return [
    el(
      "ul",
      {},
      rules.map((rule) => el("li", {}, rule)),
    ),
    el("a", { href: `/rules/${game}`, target: "_blank" }, "The rules, with pictures"),
  ];
}
