/** A player's recovery code and devices. */

import { ApiError, request } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { actionButton, copy, handleActions } from "../lib/feedback.js";
import { linkField, shareable } from "../lib/links.js";
import { replaceWith } from "../lib/site.js";

/** @param {string} heading @param {string} text @param {HTMLElement[]} choices */
function ask(heading, text, ...choices) {
  const cancel = el("button.button", "Cancel");
  const buttons = el("form.row.choices", { method: "dialog" }, cancel, choices);
  openDialog(heading, el("h2", heading), el("p.muted", text), buttons);
}

async function makeCode() {
  const { code } = await request("POST", "/me/recovery-code");
  document.querySelector("dialog")?.close();
  const field = linkField(code, "Your recovery code");
  field.className = "recovery-code";
  const note = `Your recovery code: ${code}\nUse it at ${shareable("/sign-in")}\n`;
  const file = {
    href: `data:text/plain;charset=utf-8,${encodeURIComponent(note)}`,
    download: `recovery-code-${location.hostname}.txt`,
  };
  openDialog(
    "Your recovery code",
    el("h2", "Your recovery code"),
    el(
      "p.muted",
      "It is shown only now. Keep it somewhere other than this device. ",
      el("strong", "Whoever has it can become you."),
    ),
    field,
    el(
      "form.row.choices",
      { method: "dialog" },
      actionButton("Copy", () => copy(code, "Code copied.")),
      el("a.button", file, "Save"),
      el("button.button.primary", "I have kept it"),
    ),
  ).addEventListener("close", () => location.reload());
}

/** @param {Record<string, string>} data @param {boolean} [force] */
async function signOut(data, force = false) {
  try {
    await request("DELETE", `/me/devices/${data.device}?force=${force}`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.reason === "last_device") return warnOfLoss(error.message, data);
    if (error.reason !== "no_such_device") throw error;
  }
  if ("current" in data) replaceWith("/sign-in");
  else location.reload();
}

/** @param {string} warning @param {Record<string, string>} data */
function warnOfLoss(warning, data) {
  ask(
    "Sign out for good?",
    warning,
    actionButton("Sign out anyway", () => signOut(data, true), "danger"),
    actionButton("Get a code first", makeCode, "primary"),
  );
}

handleActions({
  makeCode,
  signOut,
  replaceCode: () =>
    ask(
      "Replace your recovery code?",
      "The one that you have stops working. Your devices stay signed in.",
      actionButton("Replace", makeCode, "primary"),
    ),
  async signOutOthers() {
    await request("DELETE", "/me/devices");
    location.reload();
  },
});
