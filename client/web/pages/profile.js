/** A player's own profile: a new name, another device, and erasure. */

import { request } from "../lib/api.js";
import { el, fill, find, setText } from "../lib/dom.js";
import { attempt, copy } from "../lib/feedback.js";
import { localWarning, shareable } from "../lib/links.js";

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ (find(`dialog#${id}`));

/** @param {string} id A dialog's. @param {(fields: FormData) => Promise<unknown>} action */
function onSubmit(id, action) {
  const form = /** @type {HTMLFormElement} */ (find("form", dialog(id)));
  const problem = find("[role=alert]", form);
  dialog(id).addEventListener("close", () => {
    form.reset();
    problem.hidden = true;
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(
      form,
      () => action(new FormData(form)),
      (message) => {
        problem.hidden = false;
        setText(problem, message);
      },
    );
  });
}

for (const button of document.querySelectorAll("button")) {
  const { open, close } = button.dataset;
  if (open) button.addEventListener("click", () => dialog(open).showModal());
  if (close === "") button.addEventListener("click", () => button.closest("dialog")?.close());
}

onSubmit("rename", async (fields) => {
  await request("PATCH", "/me", { body: { name: fields.get("name") } });
  location.reload();
});

onSubmit("erase", async () => {
  await request("DELETE", "/me");
  location.replace("/");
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
