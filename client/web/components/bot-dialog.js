/** Asks which bot to race. */

import { openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { attempt } from "../lib/feedback.js";

const LEVELS = [
  { level: "beginner", name: "Beginner", style: "Slow, and misses things." },
  { level: "casual", name: "Casual", style: "An easy pace, with the odd slip." },
  { level: "skilled", name: "Skilled", style: "Quick and careful." },
  { level: "expert", name: "Expert", style: "Fast, and hard to beat." },
];

/**
 * @param {string} title @param {(level: string) => Promise<unknown>} onChoice
 * @param {Element} [question] Something to settle before the level is chosen.
 */
export function chooseBot(title, onChoice, question) {
  /** @param {string} level */
  const choose = (level) => attempt(choices, () => onChoice(level).then(() => dialog.close()));
  const buttons = LEVELS.map(({ level, name, style }, index) =>
    button(
      "",
      () => choose(level),
      el("span.bot-strength", { "aria-hidden": "true" }, strength(index)),
      el("span", name, " ", el("small.muted", style)),
    ),
  );
  /** @type {HTMLElement} */
  const choices = el("div.bot-levels.stack.gap-2", buttons);
  const dialog = openDialog(
    title,
    el("h2", title),
    el("p.muted", "A bot sees only what you see: it cannot peek at a hidden card."),
    question,
    choices,
    el("form.stack", { method: "dialog" }, el("button.button", "Cancel")),
  );
}

/** @param {number} reached */
const strength = (reached) => LEVELS.map((_, bar) => el("i", { "data-lit": bar <= reached }));
