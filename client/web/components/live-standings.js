/** The standings during a race or a replay. A row slides to its new place. */

import { el, reducedMotion } from "../lib/dom.js";
import { createRacerRow } from "./racer-row.js";

/** @import { Named } from "../lib/names.js" */
/** @import { Game } from "../rules/piles.js" */
/** @import { RowOptions } from "./racer-row.js" */
/** @import { Racer } from "./racers.js" */

/** @typedef {{picked?: number | null, you?: number | null, animate?: boolean, all?: Named[]}} ShowOptions `all`: every racer, if only some are shown. */

const OVERTAKE_MS = 250;
/** Rows hold still for this long after the pointer has moved, so that the right one is picked. */
const HOLD_STILL_MS = 800;
/** Many rows cost more to draw than the boards do, so they are redrawn less often. */
const CROWD = 10;
const CROWD_EVERY_MS = 200;

/** @param {Game} game @param {RowOptions} [options] */
export function createLiveStandings(game, options = {}) {
  const element = el("ol.live-standings", { "aria-label": "Standings" });
  /** @type {Map<number, ReturnType<typeof createRacerRow> & {item: HTMLElement}>} */
  const rows = new Map();
  /** @type {HTMLElement[]} */
  let order = [];
  let holding = 0;

  /** @param {number} seat */
  function addRow(seat) {
    const content = createRacerRow(game, options);
    const row = { ...content, item: el("li", content.element) };
    rows.set(seat, row);
    return row;
  }

  function holdStill() {
    clearTimeout(holding);
    holding = setTimeout(() => {
      holding = 0;
      arrange(element, order, true);
    }, HOLD_STILL_MS);
  }
  if (options.onPick) element.addEventListener("pointermove", holdStill);

  /** @param {Racer[]} racers @param {ShowOptions} settings */
  function draw(racers, { picked = null, you = null, animate = true, all = racers }) {
    order = racers.map((racer) => {
      const { item, show } = rows.get(racer.seat) ?? addRow(racer.seat);
      show(racer, all, racer.seat === picked);
      item.classList.toggle("pinned", racer.seat === (picked ?? you));
      return item;
    });
    if (!holding) arrange(element, order, animate);
  }

  /** @type {Parameters<typeof draw> | null} */
  let waiting = null;
  function drawWaiting() {
    if (waiting) draw(...waiting);
    waiting = null;
  }

  return {
    element,
    /** @param {Racer[]} racers @param {ShowOptions} [settings] */
    show(racers, settings = {}) {
      const atOnce = racers.length <= CROWD || !rows.size;
      if (!atOnce && !waiting) setTimeout(drawWaiting, CROWD_EVERY_MS);
      waiting = [racers, settings];
      if (atOnce) drawWaiting();
    },
  };
}

/** @param {HTMLElement} list @param {HTMLElement[]} items @param {boolean} animate */
function arrange(list, items, animate) {
  const present = /** @type {HTMLElement[]} */ ([...list.children]);
  if (present.length === items.length && present.every((item, i) => item === items[i])) return;
  const sliding = animate && !reducedMotion.matches ? present : [];
  const before = sliding.map(({ offsetLeft, offsetTop }) => [offsetLeft, offsetTop]);

  // An element that is moved loses the focus, so the others are moved round that one.
  const focused = items.findIndex((item) => item.contains(document.activeElement));
  for (const item of present) if (!items.includes(item)) item.remove();
  if (focused > 0) items[focused].before(...items.slice(0, focused));
  if (focused >= 0) items[focused].after(...items.slice(focused + 1));
  items.forEach((item, index) => {
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  });

  const offsets = sliding.map((item, index) => {
    const [left, top] = before[index];
    return [left - item.offsetLeft, top - item.offsetTop];
  });
  offsets.forEach(([x, y], index) => {
    if (!x && !y) return;
    const transform = [`translate(${x}px, ${y}px)`, "none"];
    sliding[index].animate({ transform }, { duration: OVERTAKE_MS, easing: "ease-out" });
  });
}
