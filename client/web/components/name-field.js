/** The name that a player races under. A visitor is offered one, and need not type. */

import { ensurePlayer, playerId, request } from "../lib/api.js";
import { el, pageData } from "../lib/dom.js";

export function nameField() {
  const { name, name_characters } = pageData();
  let saved = name;
  const input = el("input", {
    value: name,
    dir: "auto",
    autocomplete: "nickname",
    spellcheck: "false",
    "aria-description": `Up to ${name_characters} characters`,
  });
  input.addEventListener("focus", () => input.select());
  // A visitor can also get a name in the chat, or in another tab.
  document.addEventListener("player", (event) => {
    const given = /** @type {CustomEvent} */ (event).detail.name;
    if (input.value === saved) input.value = given;
    saved = given;
  });
  return {
    input,
    element: el("label.field", el("span", "Your name"), input),

    /** Forget what was typed and not saved. */
    reset() {
      input.value = saved;
    },

    /** Make the visitor a guest of this name, or rename the player. */
    async save() {
      const wanted = input.value.trim() || saved;
      if (!playerId()) await ensurePlayer(wanted);
      else if (wanted !== saved) await request("PATCH", "/me", { body: { name: wanted } });
      saved = wanted;
      input.value = wanted;
      document.querySelector(".me bdi")?.replaceChildren(wanted);
    },
  };
}
