/** Asks which bot to race. */

import { el } from "../lib/dom.js";
import { attempt } from "../lib/feedback.js";

const LEVELS = [
  { level: "beginner", name: "Beginner", style: "Slow, and misses things." },
  { level: "casual", name: "Casual", style: "An easy pace, with the odd slip." },
  { level: "skilled", name: "Skilled", style: "Quick and careful." },
  { level: "expert", name: "Expert", style: "Fast, and hard to beat." },
];

/** @param {string} title @param {(level: string) => Promise<unknown>} onChoice */
export function chooseBot(title, onChoice) {
  const choices = el("div", { class: "bot-levels" });
  const dialog = el(
    "dialog",
    { "aria-label": title },
    el(
      "div",
      { class: "stack" },
      el("h2", {}, title),
      el("p", { class: "muted" }, "A bot sees only what you see: it cannot peek at a hidden card."),
      choices,
      el("form", { method: "dialog", class: "stack" }, el("button", { class: "button" }, "Cancel")),
    ),
  );
  /** @param {string} level */
  const choose = (level) => attempt(choices, () => onChoice(level).then(() => dialog.close()));
  for (const [index, { level, name, style }] of LEVELS.entries()) {
    choices.append(
      el(
        "button",
        { type: "button", class: "button", onclick: () => choose(level) },
        el("span", { class: "bot-strength", "aria-hidden": "true" }, strength(index)),
        el("span", {}, name, " ", el("small", { class: "muted" }, style)),
      ),
    );
  }
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {number} reached */
const strength = (reached) => LEVELS.map((_, bar) => el("i", { "data-lit": bar <= reached }));
