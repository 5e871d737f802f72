/** A player's own profile: a new name, another device, and erasure. */

import { request } from "../lib/api.js";
import { el, fill, find } from "../lib/dom.js";
import { attempt, copy, onSubmit } from "../lib/feedback.js";
import { localWarning, shareable } from "../lib/links.js";
import { showLocalTimes } from "../lib/local-times.js";
import { replaceWith } from "../lib/site.js";

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ (find(`dialog#${id}`));

/** @param {string} id @param {(fields: FormData) => Promise<unknown>} action */
function onDialogSubmit(id, action) {
  const form = /** @type {HTMLFormElement} */ (find("form", dialog(id)));
  dialog(id).addEventListener("close", () => form.reset());
  onSubmit(form, action);
}

showLocalTimes();

for (const button of document.querySelectorAll("button")) {
  const { open, close } = button.dataset;
  if (open) button.addEventListener("click", () => dialog(open).showModal());
  if (close === "") button.addEventListener("click", () => button.closest("dialog")?.close());
}

onDialogSubmit("rename", async (fields) => {
  await request("PATCH", "/me", { body: { name: fields.get("name") } });
  location.reload();
});

onDialogSubmit("erase", async () => {
  await request("DELETE", "/me");
  replaceWith("/");
});

const link = /** @type {HTMLInputElement} */ (find("input", dialog("device")));
const makeLink = find("#make-link");
link.addEventListener("focus", () => link.select());
find("#copy-link").addEventListener("click", () => copy(link.value));
makeLink.addEventListener("click", () =>
  attempt(makeLink, async () => {
    const { code } = await request("POST", "/links");
    const picture = { src: `/link/${code}/qr.svg`, alt: "The link as a QR code" };
    link.value = shareable(`/link/${code}`);
    fill(find(".device-code"), el("img", picture));
    fill(find("#device-warning"), localWarning(link.value));
    dialog("device").showModal();
  }),
);
