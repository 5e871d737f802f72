/** Icons, and buttons that show one in place of their label. */

import { button, fill, svg } from "../lib/dom.js";

/** Strokes in a box of 24 by 24. */
const ICONS = {
  enlarge: "M14 5h5v5M19 5l-5.5 5.5M10 19H5v-5M5 19l5.5-5.5",
  shrink: "M19 10h-5V5M14 10l5.5-5.5M5 14h5v5M10 14l-5.5 5.5",
  screen: "M4 9V5h4M16 5h4v4M20 15v4h-4M8 19H4v-4",
  link: "M9.5 14.5l5-5M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  stream:
    "M12 11.5v1M8.5 8a5.5 5.5 0 0 0 0 8M15.5 8a5.5 5.5 0 0 1 0 8M5.5 5a9.7 9.7 0 0 0 0 14M18.5 5a9.7 9.7 0 0 1 0 14",
  play: "M8 5.5v13L18.5 12z",
  pause: "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
  back: "M14.5 6l-6 6 6 6",
  forward: "M9.5 6l6 6-6 6",
  start: "M17 6l-6 6 6 6M7 6v12",
  end: "M7 6l6 6-6 6M17 6v12",
  undo: "M8 5 4 9l4 4M4 9h10.5a5.5 5.5 0 0 1 0 11H9",
  hint: "M9 17.5h6M10 21h4M9 14.5c0-2-3-2.5-3-6a6 6 0 0 1 12 0c0 3.5-3 4-3 6z",
  stop: "M6 21V4h13l-3 4.5 3 4.5H6",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  close: "M7 7l10 10M17 7 7 17",
  chat: "M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z",
  send: "M12 19V5M6 11l6-6 6 6",
  down: "M6 9.5l6 6 6-6",
  menu: "M4 7h16M4 12h16M4 17h16",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );

/** @param {Icon} name @param {string} label @param {() => unknown} action */
export const iconButton = (name, label, action) =>
  setIcon(button("icon-button", action), name, label);

/** @param {HTMLElement} target @param {Icon} name @param {string} label */
export function setIcon(target, name, label) {
  if (target.title === label) return target;
  target.title = label;
  target.setAttribute("aria-label", label);
  target.dataset.icon = name;
  fill(target, icon(name));
  return target;
}
