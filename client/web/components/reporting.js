/** Reports a name or a line of chat to the moderators. */

import { requestAsPlayer } from "../lib/api.js";
import { toast } from "../lib/feedback.js";
import { formDialog, noteField } from "../lib/form-dialog.js";

/** @param {string} player @param {string} name As the page shows it. */
export const reportName = (player, name) =>
  report(`Report the name ${name}`, "this name", `/players/${player}/reports`);

/** @param {string} path The line's. @param {string} name Its author's. */
export const reportLine = (path, name) =>
  report(`Report this message by ${name}`, "a copy of it", `${path}/reports`);

/** @param {string} title @param {string} what @param {string} path */
function report(title, what, path) {
  const dialog = formDialog({
    title,
    effect: `The site's moderators get ${what}, and see that you sent it. Nobody else is told.`,
    fields: [noteField("A note (optional)", "note")],
    confirm: ["Send report", "primary"],
    async submit(fields) {
      await requestAsPlayer("POST", path, { body: { note: fields.get("note") } });
      dialog.close();
      toast("Thank you. The moderators have your report.");
    },
  });
  return dialog;
}
