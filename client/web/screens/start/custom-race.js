/** The form for a race with settings of one's own. */

import { createRace, startRace, visit } from "../../components/races.js";
import { seedField } from "../../components/seed-field.js";
import { find } from "../../lib/dom.js";
import { onSubmit } from "../../lib/feedback.js";

/** @import { NewRace } from "../../components/races.js" */

const NUMBERS = ["seats", "time_limit_s", "countdown_s", "after_win_s"];

/** @type {HTMLDialogElement} */
const dialog = find("#custom-race");
/** @type {HTMLFormElement} */
const form = find("form", dialog);
/** @type {(name: string) => HTMLInputElement} */
const control = (name) => find(`[name=${name}]`, form);
const readSeed = seedField(control("seed"));

/** @param {string} game @param {{listed?: boolean}} [preset] */
export function openCustomRace(game, { listed = false } = {}) {
  control("game").value = game;
  control("listed").checked = listed;
  dialog.showModal();
}

find("[data-close]", dialog).addEventListener("click", () => dialog.close());

form.addEventListener("input", () => {
  control("deal").disabled = readSeed() !== "";
});

// A browser cannot point at a bad value inside a closed <details>.
form.addEventListener(
  "invalid",
  ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
  { capture: true },
);

onSubmit(form, async (fields) => {
  const { listed, host_only, ...chosen } = Object.fromEntries(fields);
  const settings = /** @type {NewRace} */ ({
    ...chosen,
    ...Object.fromEntries(NUMBERS.map((key) => [key, Number(chosen[key])])),
    listed: Boolean(listed),
    seed: readSeed() || undefined,
  });
  await (host_only ? visit(await createRace(settings)) : startRace(settings));
  dialog.close();
});
