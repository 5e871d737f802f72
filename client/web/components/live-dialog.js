/** A dialog about a race, which stays current while it is open. */

import { openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { every, onAbort } from "../lib/lifetime.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * @typedef {object} LiveDialog
 * @property {string} title
 * @property {(Child | Child[])[]} content
 * @property {() => boolean} applies The dialog closes once this is false.
 * @property {() => void} [refresh]
 * @property {[label: string, action: () => Promise<unknown>, style: string]} [confirm]
 * @property {string} [dismiss] The label of the button that only closes it.
 */

const REFRESH_MS = 250;

/** @param {LiveDialog} parts @param {AbortSignal} signal The screen's. */
export function liveDialog({ title, content, applies, refresh, confirm, dismiss }, signal) {
  const close = () => dialog.close();
  const buttons = [button("", close, dismiss ?? "Close")];
  if (confirm) {
    const [label, action, style] = confirm;
    buttons.unshift(actionButton(label, () => action().then(close), style));
  }
  refresh?.();
  // The heading takes the focus, so that a second Enter confirms nothing.
  const heading = el("h2", { tabindex: -1, autofocus: true }, title);
  const dialog = openDialog(title, heading, ...content, el("div.row", buttons));
  dialog.classList.add("live-dialog");

  const open = new AbortController();
  dialog.addEventListener("close", () => open.abort());
  every(REFRESH_MS, open.signal, () => (applies() ? refresh?.() : close()));
  onAbort(signal, close);
  return dialog;
}
