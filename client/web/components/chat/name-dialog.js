/** Makes a visitor a player before their first line, under a name that they may choose. */

import { ensurePlayer, playerId } from "../../lib/api.js";
import { button, el, pageData } from "../../lib/dom.js";
import { onSubmit } from "../../lib/feedback.js";
import { openChatDialog } from "./dialogs.js";

/** @returns {Promise<boolean>} False if they thought better of it. */
export function askForName() {
  const { name, name_characters } = pageData();
  const input = el("input", {
    value: name,
    dir: "auto",
    autocomplete: "nickname",
    spellcheck: "false",
  });
  const form = el(
    "form.stack",
    el(
      "label.field",
      el("span", "Your name"),
      input,
      el("small", `Up to ${name_characters} characters.`),
    ),
    el("p.notice.bad", { role: "alert", hidden: true }),
    el(
      "div.row",
      el("button.button.primary", "Send"),
      button("quiet", () => dialog.close(), "Cancel"),
    ),
  );
  const dialog = openChatDialog("Choose a name to chat", form);
  input.select();
  onSubmit(form, async () => {
    await ensurePlayer(input.value.trim() || name);
    dialog.close();
  });
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(Boolean(playerId()))),
  );
}
