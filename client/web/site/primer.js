/** A game's rules at a glance, for the friend who was sent a link and has never heard of it. */

import { el, pageData } from "../lib/dom.js";

/** @param {{id: string, name: string}} game */
export function primer({ id, name }) {
  /** @type {string[]} */
  const rules = pageData().rules_in_brief;
  return el(
    "section",
    { class: "primer panel" },
    el("h2", {}, `New to ${name}?`),
    el(
      "ul",
      {},
      rules.map((rule) => el("li", {}, rule)),
    ),
    el("a", { href: `/rules/${id}`, target: "_blank" }, "The rules, with pictures"),
  );
}
