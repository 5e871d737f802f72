/** The picked racer's commands, as a list that follows the replay. */

import { describeMove, pileName } from "../../board/index.js";
import { el, fill } from "../../lib/dom.js";
import { clock } from "../../lib/format.js";
import { cardName, isRed } from "../../rules/cards.js";
import { parseMove } from "../../rules/moves.js";
import { isFoundation, STOCK, WASTE } from "../../rules/piles.js";

/** @import { Card } from "../../rules/cards.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Frame } from "./timeline.js" */

/** @type {Record<string, string>} */
const OTHER_COMMANDS = {
  started: "The start",
  undone: "Undo",
  sent_home: "Every card home",
  stopped: "Stop",
};
/** @type {Record<string, string>} */
const SUIT_SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const AS_TEXT = "\ufe0e";

/** @param {Playback} playback */
export function createMoveList(playback) {
  const element = el("ol.move-list.number.small", { "aria-label": "Moves", "data-seeks": true });
  /** @type {Frame[]} */
  let listed = [];
  /** @type {HTMLElement[]} */
  let buttons = [];
  /** @type {HTMLElement | null} */
  let current = null;

  element.addEventListener("keydown", (event) => {
    const sign = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    playback.goTo(playback.move + sign);
  });

  /** @param {Frame} frame @param {number} n */
  function entry(frame, n) {
    return el(
      "button",
      {
        type: "button",
        tabindex: -1,
        title: frame.move,
        "aria-description": frame.move && spoken(listed, n),
        onclick: () => playback.goTo(n),
      },
      el("span.muted", n || ""),
      el("span", written(listed, n)),
      el("span.muted", clock(frame.at)),
    );
  }

  return {
    element,
    update() {
      const { run, move, reviews } = playback;
      const focused = element.contains(document.activeElement);
      if (listed !== run.frames) {
        listed = run.frames;
        buttons = listed.map(entry);
        fill(
          element,
          buttons.map((button) => el("li", button)),
        );
      }
      const review = reviews.get(run.seat);
      if (review?.outcome === "thrown_away") buttons[review.lost_after ?? 0].classList.add("fatal");
      if (current === buttons[move]) return;
      current?.setAttribute("tabindex", "-1");
      current?.removeAttribute("aria-current");
      current = buttons[move];
      current.setAttribute("tabindex", "0");
      current.setAttribute("aria-current", "step");
      if (focused) current.focus({ preventScroll: true });
      keepInView(element, /** @type {HTMLElement} */ (current.parentElement));
    },
  };
}

/** A command in words. @param {Frame[]} frames @param {number} n */
export function spoken(frames, n) {
  const { type, move } = frames[n];
  if (!move) return `${OTHER_COMMANDS[type]}.`;
  const described = describeMove(frames[n - 1].table, parseMove(move));
  return described || `Draw the ${drawn(frames, n).map(cardName).join(", the ")}.`;
}

/** @param {Frame[]} frames @param {number} n */
function written(frames, n) {
  const { type, move, table } = frames[n];
  if (!move) return [OTHER_COMMANDS[type]];
  const { source, target, count } = parseMove(move);
  const [card, below] = [table.piles[target].at(-count), table.piles[target].at(-count - 1)];
  if (!card) return ["Turn the waste over"];
  if (source === STOCK) return ["Draw", ...drawn(frames, n).flatMap((each) => [" ", chip(each)])];
  if (isFoundation(table.game, target)) return [chip(card), " home"];
  const run = count > 1 ? ` +${count - 1}` : "";
  const onto = below ? chip(below) : pileName(table.game, target);
  return [chip(card), `${run} ${below ? "on" : "to"} `, onto];
}

/** @param {Frame[]} frames @param {number} n A draw. */
const drawn = (frames, n) =>
  frames[n].table.piles[WASTE].slice(frames[n - 1].table.piles[WASTE].length);

/** @param {Card} card */
const chip = (card) =>
  el(
    "b",
    { class: isRed(card) && "red" },
    `${card[0].replace("T", "10")}${SUIT_SIGNS[card[1]]}${AS_TEXT}`,
  );

/** Scrolls the list alone: `scrollIntoView` would move the page too. @param {HTMLElement} list @param {HTMLElement} row */
function keepInView(list, row) {
  const [top, height] = [row.offsetTop, row.offsetHeight];
  const lowest = top + 2 * height - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), top - height);
}
