/** Asks for a race on a new deal, and shows the wait if the server has to search for one. */

import { requestAsPlayer } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { button, el, setText } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { every, onAbort } from "../lib/lifetime.js";
import { progressBar } from "./progress-bar.js";

/** @import { Race } from "../net/messages.js" */

const SHOW_AFTER_MS = 700;
const EXPLAIN_AFTER_MS = 8000;

/** @type {AbortController | undefined} */
let latest;

/**
 * Rejects with an `AbortError` if the player cancels. Hanging up ends the server's search.
 * @param {string} path @param {unknown} [body] @returns {Promise<Race>}
 */
export async function requestDeal(path, body) {
  // A second press, on another button, replaces the first.
  latest?.abort();
  const wait = new AbortController();
  latest = wait;
  const { signal } = wait;
  const timer = setTimeout(showWait, SHOW_AFTER_MS, wait, performance.now());
  // A page that is kept for the Back button would keep its request open.
  addEventListener("pagehide", () => wait.abort(), { signal });
  try {
    return await requestAsPlayer("POST", path, { body, signal });
  } finally {
    clearTimeout(timer);
    wait.abort();
  }
}

/** @param {AbortController} wait @param {number} since */
function showWait(wait, since) {
  const elapsed = el("span.number", { role: "timer" }, clock(0));
  const note = el("p.muted.small", { role: "status" });
  const dialog = openDialog(
    "Finding a deal",
    el("div.row.spread", el("h2", "Finding a deal"), elapsed),
    progressBar(1),
    el("p.muted", "Trying shuffles until one can be won with care."),
    button("", () => dialog.close(), "Cancel"),
    note,
  );
  dialog.classList.add("queue");
  dialog.addEventListener("close", () => wait.abort());
  onAbort(wait.signal, () => dialog.close());
  every(250, wait.signal, () => {
    const waited = performance.now() - since;
    setText(elapsed, clock(waited));
    if (waited > EXPLAIN_AFTER_MS) setText(note, "Still looking. A rare deal can take minutes.");
  });
}
