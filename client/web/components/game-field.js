/** The choice of a game in a form, among those that the site offers. */

import { el } from "../lib/dom.js";

/**
 * @typedef {{
 *   id: string, name: string, group: string, time_limit_s: number, highest_number: number | null,
 * }} MenuEntry
 */

/** It starts on the first game if `shown` is not offered. @param {MenuEntry[]} menu @param {string} shown */
export function gameSelect(menu, shown) {
  const optionsOf = (/** @type {string} */ title) =>
    menu
      .filter(({ group }) => group === title)
      .map(({ id, name }) => el("option", { value: id, selected: id === shown }, name));
  const titles = new Set(menu.map(({ group }) => group));
  const options = [...titles].map((label) =>
    label ? el("optgroup", { label }, optionsOf(label)) : optionsOf(label),
  );
  const select = el("select", { name: "game" }, ...options);
  return { select, chosen: () => menu[select.selectedIndex] };
}

/** @typedef {ReturnType<typeof gameSelect>} GameSelect */
