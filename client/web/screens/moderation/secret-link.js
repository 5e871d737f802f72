/** Shows a link that the server gives only once. */

import { openDialog } from "../../lib/dialog.js";
import { button, el } from "../../lib/dom.js";
import { copy } from "../../lib/feedback.js";
import { linkField, localWarning, shareable } from "../../lib/links.js";

/** @param {string} title @param {string} advice @param {string} path */
export function showSecretLink(title, advice, path) {
  const url = shareable(path);
  const dialog = openDialog(
    title,
    el("h2", title),
    el("p.muted", advice),
    linkField(url, "The link"),
    localWarning(url),
    el(
      "div.row.choices",
      button("", () => dialog.close(), "Done"),
      button("primary", () => copy(url), "Copy link"),
    ),
  );
}
