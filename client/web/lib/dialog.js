/** A modal dialog that is built when it is needed, and removed when it closes. */

import { el } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** @param {string} label For screen readers. @param {(Child | Child[])[]} content */
export function openDialog(label, ...content) {
  const body = el("div.stack", ...content);
  const dialog = el("dialog", { "aria-label": label }, body);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
