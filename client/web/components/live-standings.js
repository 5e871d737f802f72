/** The standings, as lanes of a track that change places with their racers. */

import { el } from "../lib/dom.js";
import { createRacerRow } from "./racer-row.js";
import { finishLine } from "./racers.js";

/** @import { Game } from "../rules/table.js" */
/** @import { RowOptions } from "./racer-row.js" */
/** @import { Ranked, Roster } from "./racers.js" */

/** @typedef {{picked?: number | null, you?: number | null, animate?: boolean}} ShowOptions */

const OVERTAKE_MS = 250;
/** Lanes hold still for this long after the pointer has moved, so that the right one is picked. */
const AIMING_MS = 800;
/** A crowd's lanes cost more to draw than the boards do, so they follow a little behind. */
const CROWD = 10;
const CROWD_EVERY_MS = 200;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Game} game @param {RowOptions} [options] */
export function createLiveStandings(game, options = {}) {
  const element = el("ol", { class: "lanes", "aria-label": "Standings" });
  const line = finishLine(game);
  /** @type {Map<number, {item: HTMLElement, caption: ReturnType<typeof createRacerRow>}>} */
  const rows = new Map();
  /** @type {HTMLElement[]} */
  let order = [];
  let aiming = 0;

  /** @param {number} seat */
  function rowOf(seat) {
    let row = rows.get(seat);
    if (!row) {
      const caption = createRacerRow(line, options);
      row = { item: el("li", {}, caption.element), caption };
      rows.set(seat, row);
    }
    return row;
  }

  function aim() {
    clearTimeout(aiming);
    aiming = setTimeout(() => {
      aiming = 0;
      arrange(element, order, true);
    }, AIMING_MS);
  }
  if (options.onPick) element.addEventListener("pointermove", aim);

  /** @param {Ranked[]} racers @param {Roster} roster @param {ShowOptions} manner */
  function draw(racers, roster, { picked = null, you = null, animate = true }) {
    order = racers.map((racer) => {
      const { item, caption } = rowOf(racer.seat);
      caption.show(racer, roster, racer.seat === picked);
      item.classList.toggle("kept", racer.seat === (picked ?? you));
      return item;
    });
    if (!aiming) arrange(element, order, animate);
  }

  /** @type {Parameters<typeof draw> | null} */
  let waiting = null;
  function drawWaiting() {
    if (waiting) draw(...waiting);
    waiting = null;
  }

  return {
    element,
    /** @param {Ranked[]} racers @param {Roster} roster @param {ShowOptions} [manner] */
    show(racers, roster, manner = {}) {
      const atOnce = racers.length <= CROWD || !rows.size;
      if (!atOnce && !waiting) setTimeout(drawWaiting, CROWD_EVERY_MS);
      waiting = [racers, roster, manner];
      if (atOnce) drawWaiting();
    },
  };
}

/** @param {HTMLElement} list @param {HTMLElement[]} items @param {boolean} animate */
function arrange(list, items, animate) {
  const present = /** @type {HTMLElement[]} */ ([...list.children]);
  if (present.length === items.length && present.every((item, i) => item === items[i])) return;
  const gliding = animate && !reducedMotion.matches ? present : [];
  const before = gliding.map(({ offsetLeft, offsetTop }) => [offsetLeft, offsetTop]);

  // An element that is moved loses the focus, so the others are moved round that one.
  const focused = items.findIndex((item) => item.contains(document.activeElement));
  for (const item of present) if (!items.includes(item)) item.remove();
  if (focused > 0) items[focused].before(...items.slice(0, focused));
  if (focused >= 0) items[focused].after(...items.slice(focused + 1));
  items.forEach((item, index) => {
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  });

  const offsets = gliding.map((item, index) => {
    const [left, top] = before[index];
    return [left - item.offsetLeft, top - item.offsetTop];
  });
  offsets.forEach(([x, y], index) => {
    if (!x && !y) return;
    const transform = [`translate(${x}px, ${y}px)`, "none"];
    gliding[index].animate({ transform }, { duration: OVERTAKE_MS, easing: "ease-out" });
  });
}
