/** A player's recovery code and devices. */

import { request } from "../lib/api.js";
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

/** The list may hold devices that are long lost, so this one is never signed out unasked. @param {string} device */
async function offerToSignOut(device) {
  async function signOut() {
    await request("DELETE", `/me/devices/${device}?force=true`);
    replaceWith("/sign-in");
  }
  const { devices, recovery_code_at } = await request("GET", "/me/devices");
  if (recovery_code_at) {
    const text = "To come back, you need your recovery code or another device.";
    return ask("Sign out here?", text, actionButton("Sign out", signOut, "primary"));
  }
  const unless = devices.length > 1 ? ", unless you still have another device" : "";
  ask(
    "Sign out for good?",
    `You have no recovery code, so you lose your name, ratings and races${unless}.`,
    actionButton("Sign out anyway", signOut, "danger"),
    actionButton("Get a code first", makeCode, "primary"),
  );
}

handleActions({
  makeCode,
  replaceCode: () =>
    ask(
      "Replace your recovery code?",
      "The one that you have stops working. Your devices stay signed in.",
      actionButton("Replace", makeCode, "primary"),
    ),
  signOutHere: ({ device }) => offerToSignOut(device),
  async signOut({ device }) {
    await request("DELETE", `/me/devices/${device}`).catch((error) => {
      if (error.reason !== "no_such_device") throw error;
    });
    location.reload();
  },
  async signOutOthers() {
    await request("DELETE", "/me/devices");
    location.reload();
  },
});
