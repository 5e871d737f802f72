/** Buttons that show a picture in place of their label. */

import { el, fill, svg } from "../lib/dom.js";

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
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} icon @param {string} label @param {() => unknown} action */
export function iconButton(icon, label, action) {
  const button = el("button", { type: "button", class: "button icon-button", onclick: action });
  setIcon(button, icon, label);
  return button;
}

/** @param {HTMLElement} button @param {Icon} icon @param {string} label */
export function setIcon(button, icon, label) {
  if (button.title === label) return;
  button.title = label;
  button.setAttribute("aria-label", label);
  button.dataset.icon = icon;
  const path = svg("path", { d: ICONS[icon] });
  fill(button, svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, path));
}
