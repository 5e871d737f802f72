/** The chat's lines. It follows the newest, unless the reader has scrolled up. */

import { el, fill, find } from "../../lib/dom.js";
import { weekdayAndTime } from "../../lib/format.js";
import { iconButton } from "../icons.js";

/** @import { ChatLine } from "../../net/messages.js" */
/** @import { Speakers } from "./speakers.js" */

/** Lines of one author share a heading, unless this long has passed between them. */
const NEW_HEADING_AFTER_MS = 5 * 60_000;
const AT_END_WITHIN_PX = 8;
const TIME = new Intl.DateTimeFormat("en", { timeStyle: "short" });

/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

/**
 * @param {{onOptions(line: ChatLine): void, hasOptions(line: ChatLine): boolean,
 *   onFollow(): void, heldFor(): string}} owner `onFollow`: the reader has come back to the newest line.
 */
export function createLineList({ onOptions, hasOptions, onFollow, heldFor }) {
  const list = el("ol.chat-lines");
  const unanswered = el("ul.chat-sending");
  const element = el(
    "div.chat-scroller",
    { role: "group", "aria-label": "Messages", tabindex: 0, onscroll: noteScroll, onkeydown: step },
    list,
    unanswered,
  );
  /** @type {Map<string, HTMLElement>} By all that an item shows. One that stays keeps its focus. */
  let items = new Map();
  let following = true;
  let lastTop = 0;

  function noteScroll() {
    const { scrollHeight, scrollTop, clientHeight } = element;
    const [was, atEnd] = [following, scrollHeight - scrollTop - clientHeight < AT_END_WITHIN_PX];
    // The end also moves away when the box shrinks, and that is not the reader's doing.
    following = atEnd || (following && scrollTop >= lastTop);
    lastTop = scrollTop;
    if (following && !was) onFollow();
  }

  /** Only the newest line's button is a stop for Tab. The arrows reach the rest. @param {KeyboardEvent} event */
  function step(event) {
    const buttons = [...list.querySelectorAll("button")];
    const index = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    if (index < 0 || !(event.key in STEPS)) return;
    event.preventDefault();
    buttons[index + STEPS[event.key]]?.focus();
  }

  function follow() {
    following = true;
    element.scrollTop = element.scrollHeight;
    lastTop = element.scrollTop;
  }

  /** @param {ChatLine[]} lines @param {Speakers} speakers */
  function itemsFor(lines, speakers) {
    const entries = lines.map((line, index) => {
      const [name, options] = [speakers.text(line), hasOptions(line)];
      const key = [line.id, line.held, name, options].join();
      const item =
        items.get(key) ?? createItem(line, speakers, heldFor(), options && (() => onOptions(line)));
      const before = lines[index - 1];
      const runsOn = before?.player === line.player && line.at - before.at < NEW_HEADING_AFTER_MS;
      find(".chat-heading", item).classList.toggle("visually-hidden", runsOn);
      return /** @type {const} */ ([key, item]);
    });
    return new Map(entries);
  }

  /** @param {HTMLElement[]} wanted */
  function arrange(wanted) {
    for (const item of items.values()) {
      if (wanted.includes(item)) continue;
      if (item.contains(document.activeElement)) element.focus();
      item.remove();
    }
    wanted.forEach((item, index) => {
      if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
    });
    list.querySelectorAll("button").forEach((each, index, all) => {
      each.tabIndex = index === all.length - 1 ? 0 : -1;
    });
  }

  new ResizeObserver(() => following && follow()).observe(element);

  return {
    element,
    follow,
    following: () => following,

    /** @param {ChatLine[]} lines @param {string[]} sending @param {Speakers} speakers */
    show(lines, sending, speakers) {
      if (element.scrollTop < lastTop) noteScroll();
      const tops = new Map(
        [...items.values()].map((item) => [item, item.offsetTop - element.scrollTop]),
      );
      const next = itemsFor(lines, speakers);
      const wanted = [...next.values()];
      arrange(wanted);
      items = next;
      element.classList.toggle("no-lines", !lines.length && !sending.length);
      fill(
        unanswered,
        sending.map((text) => el("li.chat-line", lineText(text), el("small", "Sending…"))),
      );
      if (following) return follow();
      // Lines may have come or gone above the first one in view, which must stay where it is.
      const anchor = wanted.find((item) => (tops.get(item) ?? -1) >= 0);
      if (anchor) element.scrollTop = anchor.offsetTop - (tops.get(anchor) ?? 0);
    },
  };
}

/** @param {ChatLine} line @param {Speakers} speakers @param {string} heldFor @param {false | (() => void)} onOptions */
function createItem(line, speakers, heldFor, onOptions) {
  const time = el("time", { title: weekdayAndTime(line.at) }, TIME.format(line.at));
  return el(
    "li.chat-line",
    el("div.chat-heading", speakers.element(line), " ", time),
    lineText(line.text),
    line.held && el("small", `Held: only you see this until the ${heldFor} ends.`),
    onOptions &&
      iconButton("more", `Options for this message from ${speakers.text(line)}`, onOptions),
  );
}

/** @param {string} text */
export const lineText = (text) => el("p.chat-text", { dir: "auto" }, text);
