/** The chat's dialogs, which must all go when the cards are dealt. */

import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */

/** @type {HTMLDialogElement | undefined} */
let current;

/** @param {string} title @param {(Child | Child[])[]} content */
export function openChatDialog(title, ...content) {
  current = openDialog(title, el("h2", title), ...content);
  return current;
}

/** In place of the one that is open. @param {() => HTMLDialogElement} open */
export function switchChatDialog(open) {
  closeChatDialog();
  current = open();
}

export const closeChatDialog = () => current?.close();

export const chatDialogIsOpen = () => Boolean(current?.open);
