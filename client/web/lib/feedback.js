/** Runs the actions of buttons and forms, and tells the player their outcome. */

import { ApiError } from "./api.js";
import { button, el, find, setText } from "./dom.js";

const TOAST_MS = 3000;
const MS_A_LETTER = 50;

/** A short-lived message, above everything else. @param {string} message */
export function toast(message) {
  document.querySelector(".toast")?.remove();
  const element = el("div.toast", { role: "alert", popover: "manual" }, message);
  // Outside an open dialog the page is inert, and a screen reader would say nothing.
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  element.showPopover?.();
  const expire = () => setTimeout(() => element.remove(), TOAST_MS + message.length * MS_A_LETTER);
  if (document.hidden) document.addEventListener("visibilitychange", expire, { once: true });
  else expire();
}

/**
 * Run a button's action, once at a time, and show the server's reason if it refuses.
 * @param {Element} trigger @param {() => Promise<unknown>} action
 * @param {(message: string) => void} [report]
 */
export async function attempt(trigger, action, report = toast) {
  if (trigger.getAttribute("aria-busy")) return;
  trigger.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    // The player has cancelled it.
    if (error instanceof DOMException && error.name === "AbortError") return;
    if (!(error instanceof ApiError)) throw error;
    report(error.message);
  } finally {
    trigger.removeAttribute("aria-busy");
  }
}

/** @param {string} label @param {() => Promise<unknown>} action @param {string} [style] More classes. */
export function actionButton(label, action, style = "") {
  /** @type {HTMLButtonElement} */
  const element = button(style, () => attempt(element, action), label);
  return element;
}

/**
 * Run `action` on a form's submit, and show a refusal in the form's `[role=alert]`.
 * @param {HTMLFormElement} form @param {(fields: FormData) => Promise<unknown>} action
 */
export function onSubmit(form, action) {
  const problem = find("[role=alert]", form);
  /** @param {string} message */
  function report(message) {
    problem.hidden = false;
    setText(problem, message);
    problem.scrollIntoView({ block: "center" });
  }
  form.closest("dialog")?.addEventListener("close", () => problem.toggleAttribute("hidden", true));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(event.submitter ?? form, () => action(new FormData(form)), report);
  });
}

/** Copy text, over plain HTTP too, where there is no Clipboard API. @param {string} text */
export async function copy(text, done = "Link copied.") {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    toast(copyBySelection(text) ? done : `Copy this by hand: ${text}`);
  }
}

/** @param {string} text */
function copyBySelection(text) {
  const focused = document.activeElement;
  const holder = el("textarea.visually-hidden", { readonly: true }, text);
  (focused?.parentElement?.closest("body *") ?? document.body).append(holder);
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/** @typedef {Record<string, (data: Record<string, string>) => unknown>} Actions */

/** Handle every `<button data-action="name">`. An action gets its button's data. @param {Actions} actions */
export function handleActions(actions) {
  document.addEventListener("click", ({ target }) => {
    const trigger = target instanceof Element ? target.closest("[data-action]") : null;
    if (!(trigger instanceof HTMLElement)) return;
    const data = /** @type {Record<string, string>} */ (trigger.dataset);
    attempt(trigger, async () => actions[data.action](data));
  });
}
