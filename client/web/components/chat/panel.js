/** The chat's frame: a column on a wide screen, a sheet on a narrow one, and a bar when folded. */

import { button, el, fill, setText } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { remember, remembered } from "../../lib/storage.js";
import { icon, iconButton } from "../icons.js";

/** @import { Child } from "../../lib/dom.js" */

const FOLDED_KEY = "chat-folded";
/** As in chat.css. */
const wide = matchMedia("(min-width: 75rem)");

/**
 * @param {{lines: HTMLElement, composer: HTMLElement}} parts
 * @param {{onToggle(): void, onOptions(): void, onJump(): void}} owner
 */
export function createPanel({ lines, composer }, { onToggle, onOptions, onJump }) {
  const count = el("span.chat-unread.number");
  const title = el("strong", "Chat");
  const preview = el("span.chat-preview", { "aria-hidden": "true" });
  const toggle = el(
    "button.chat-toggle.line",
    { type: "button", "aria-controls": "chat-body", onclick: () => choose(!open) },
    [icon("chat"), title, count, preview, icon("down")],
  );
  const options = iconButton("more", "Chat options", onOptions);
  const jump = button("primary small chat-jump", onJump);
  const body = el(
    "div.chat-body",
    { id: "chat-body" },
    el("div.chat-history", lines, jump),
    composer,
  );
  const element = el(
    "section.chat",
    { "aria-label": "Chat", hidden: true, onkeydown: press },
    el("header.line", toggle, options),
    body,
  );
  const openByDefault = () => wide.matches && !remembered(FOLDED_KEY, false);
  let open = openByDefault();

  /** @param {boolean} wanted */
  function setOpen(wanted) {
    if (!wanted && body.contains(document.activeElement)) toggle.focus();
    open = wanted;
    onToggle();
  }

  /** @param {boolean} wanted */
  function choose(wanted) {
    if (wide.matches) remember(FOLDED_KEY, !wanted);
    setOpen(wanted);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    // Screens listen for their shortcuts on the document.
    event.stopPropagation();
    if (event.key === "Escape" && !event.isComposing && !wide.matches) setOpen(false);
  }

  wide.addEventListener("change", () => setOpen(openByDefault()));
  stayAboveKeyboard(element);

  return {
    element,
    isOpen: () => open,
    open: () => setOpen(true),

    /** Fold it if it lies over the screen. */
    makeWay() {
      if (!wide.matches) setOpen(false);
    },

    /** @param {boolean} shown */
    setShown(shown) {
      element.hidden = !shown;
      body.hidden = options.hidden = !open;
      toggle.setAttribute("aria-expanded", String(open));
      const { dataset } = document.documentElement;
      if (shown) dataset.chat = open ? "open" : "folded";
      else delete dataset.chat;
    },

    /** @param {number} unread @param {Child[]} latest For the folded bar. */
    setNews(unread, latest) {
      const news = plural(unread, "new message");
      count.hidden = open || !unread;
      jump.hidden = !unread;
      setText(count, `${unread}`);
      setText(jump, news);
      toggle.setAttribute("aria-label", count.hidden ? "Chat" : `Chat, ${news}`);
      fill(preview, open ? [] : latest);
      title.hidden = preview.hasChildNodes();
    },
  };
}

/** A phone's keyboard covers the window's lower part, and does not resize it. @param {HTMLElement} element */
function stayAboveKeyboard({ style }) {
  const view = window.visualViewport;
  if (!view) return;
  const fit = () => {
    // Zooming in shrinks the visible part too, and the chat should not follow that.
    const [top, height] = view.scale > 1.01 ? [0, innerHeight] : [view.offsetTop, view.height];
    style.setProperty("--keyboard", `${Math.max(0, innerHeight - top - height)}px`);
    style.setProperty("--visible-height", `${height}px`);
  };
  for (const type of ["resize", "scroll"]) view.addEventListener(type, fit);
}
