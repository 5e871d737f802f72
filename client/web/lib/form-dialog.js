/** A dialog that asks for a few words before it does something. */

import { openDialog } from "./dialog.js";
import { button, el } from "./dom.js";
import { onSubmit } from "./feedback.js";

/** @import { Attribute, Child } from "./dom.js" */

/** As in the server's limits. */
const NOTE_CHARACTERS = 200;

/**
 * A refusal shows in the dialog, which stays open until `submit` closes it.
 * @param {{title: string, effect: Child, fields: Child[], confirm: [label: string, style: string],
 *   submit(fields: FormData): Promise<unknown>}} parts
 */
export function formDialog({ title, effect, fields, confirm: [label, style], submit }) {
  const form = el(
    "form.stack.event-name",
    el("h2", { tabindex: -1 }, title),
    el("p.muted", effect),
    fields,
    el("p.notice.bad", { role: "alert", hidden: true }),
    el(
      "div.row.choices",
      button("", () => dialog.close(), "Back"),
      el("button", { class: `button ${style}` }, label),
    ),
  );
  // The heading takes the focus, so that a second Enter confirms nothing.
  if (!form.querySelector("[autofocus]")) form.firstElementChild?.setAttribute("autofocus", "");
  const dialog = openDialog(title, form);
  onSubmit(form, submit);
  return dialog;
}

/** @param {string} label @param {Record<string, Attribute>} attributes @param {string} [help] */
export const textField = (label, attributes, help) =>
  el(
    "label.field",
    el("span", label),
    el("input", { dir: "auto", autocomplete: "off", ...attributes }),
    help && el("small", help),
  );

/** For a report's note or a moderator's reason. @param {string} label @param {string} name @param {string} [help] */
export const noteField = (label, name, help) =>
  textField(label, { name, maxlength: NOTE_CHARACTERS }, help);
