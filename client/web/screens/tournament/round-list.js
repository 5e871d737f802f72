/** The rounds of a new tournament, which can be added and removed. */

import { iconButton, setIcon } from "../../components/icons.js";
import { button, el, find, pageData, setText } from "../../lib/dom.js";
import { roundFields } from "./round-fields.js";

/** @import { NewRound } from "./round-fields.js" */

/** @param {NewRound[]} shown */
export function roundList(shown) {
  const { most_rounds } = pageData();
  /** @type {(ReturnType<typeof roundFields> & {item: HTMLElement, remove: HTMLElement})[]} */
  let rounds = [];
  const list = el("ol.cup-round-list");
  const addButton = button("small", addAnother, "Add a round");

  /** @param {NewRound} round */
  function add(round) {
    const fields = roundFields(round);
    const remove = iconButton("close", "Remove", () => drop(item));
    remove.classList.add("quiet");
    const details = el(
      "details",
      el("summary", "Settings", el("span.visually-hidden")),
      fields.settings,
    );
    /** @type {HTMLElement} */
    const item = el("li", el("div.line", fields.game, remove), details);
    rounds.push({ ...fields, item, remove });
    list.append(item);
    renumber();
    return item;
  }

  function addAnother() {
    const like = rounds[rounds.length - 1].read();
    find("select", add({ ...like, seed: null, number: null })).focus();
  }

  /** @param {HTMLElement} item */
  function drop(item) {
    rounds = rounds.filter((round) => round.item !== item);
    item.remove();
    renumber();
    addButton.focus();
  }

  function renumber() {
    for (const [index, { game, item, remove }] of rounds.entries()) {
      setText(find("span", game), `Round ${index + 1}`);
      setText(find("summary span", item), ` of round ${index + 1}`);
      setIcon(remove, "close", `Remove round ${index + 1}`).hidden = rounds.length === 1;
    }
    addButton.hidden = rounds.length >= most_rounds;
  }

  for (const round of shown) add(round);
  return {
    element: el("div.stack.gap-2", list, el("p", addButton)),
    read: () => rounds.map((round) => round.read()),
  };
}
