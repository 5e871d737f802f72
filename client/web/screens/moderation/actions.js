/** The dialog in which a moderator confirms an action, and may give a reason. */

import { request } from "../../lib/api.js";
import { formDialog, noteField, textField } from "../../lib/form-dialog.js";

/**
 * @typedef {object} Kind In `title`, "%" stands for the subject.
 * @property {string} title
 * @property {string} effect
 * @property {string} confirm
 * @property {string} done
 * @property {boolean} [grave]
 * @property {boolean} [asksName]
 * @property {object} [body]
 */

/** @type {Record<string, Kind>} */
const KINDS = {
  rename: {
    title: "Rename %",
    effect: "The new name shows everywhere at once. They cannot change it until it is unlocked.",
    confirm: "Rename",
    done: "Renamed.",
    asksName: true,
  },
  unlock: {
    title: "Unlock the name of %?",
    effect: "They can choose their own name again.",
    confirm: "Unlock",
    done: "The name is unlocked.",
  },
  ban: {
    title: "Ban %?",
    effect:
      "They lose their seats, their messages are deleted, and their name is hidden. Unbanning gives back the name and the ratings.",
    confirm: "Ban",
    done: "Banned.",
    grave: true,
  },
  unban: {
    title: "Unban %?",
    effect:
      "They can play again, and their name shows everywhere. If it must not, rename them first.",
    confirm: "Unban",
    done: "The ban is lifted.",
  },
  erase: {
    title: "Erase %?",
    effect:
      "This cannot be undone. Their name, profile and ratings go for good. Their races remain, with “Former player” in the seat.",
    confirm: "Erase for good",
    done: "Erased.",
    grave: true,
    body: { confirm: true },
  },
  link: {
    title: "A device link for %",
    effect: "Whoever opens it becomes this player. Make sure that it is they who are asking.",
    confirm: "Make the link",
    done: "",
  },
  unlist: {
    title: "Unlist %?",
    effect: "It leaves the home page and every public list. Its link still works.",
    confirm: "Unlist",
    done: "Unlisted.",
  },
  relist: {
    title: "List % again?",
    effect: "It goes back on the public lists.",
    confirm: "List again",
    done: "Listed again.",
  },
  cancel: {
    title: "Cancel %?",
    effect: "It ends at once for everybody, and counts for nothing. This cannot be undone.",
    confirm: "Cancel the race",
    done: "The race is cancelled.",
    grave: true,
  },
  rename_tournament: {
    title: "Rename %",
    effect: "Every page shows the new name. The file for verifying it keeps the first one.",
    confirm: "Rename",
    done: "Renamed.",
    asksName: true,
  },
  end: {
    title: "End %?",
    effect:
      "Its table stands as it is, and a round that is running is void. This cannot be undone.",
    confirm: "End the tournament",
    done: "The tournament has ended.",
    grave: true,
  },
  dismiss: {
    title: "Dismiss this report about %?",
    effect: "Nothing else changes, and nobody is told.",
    confirm: "Dismiss",
    done: "Dismissed.",
  },
  delete_line: {
    title: "Delete this message by %?",
    effect: "It goes for everybody, and the report is closed.",
    confirm: "Delete",
    done: "Message deleted.",
    grave: true,
  },
  revoke: {
    title: "Revoke the invitation “%”?",
    effect: "Nobody else can use it. Those who came in by it stay.",
    confirm: "Revoke",
    done: "Revoked.",
    grave: true,
  },
};

/**
 * @param {Record<string, string>} data A button's.
 * @param {(done: string, answer: any) => Promise<unknown>} onDone
 */
export function confirmAction({ kind, path, subject }, onDone) {
  const { title, effect, confirm, done, grave, asksName, body } = KINDS[kind];
  const dialog = formDialog({
    title: title.replace("%", () => `\u2068${subject}\u2069`),
    effect,
    fields: [
      asksName && textField("New name", { name: "name", required: true, autofocus: true }),
      noteField("Reason (optional)", "reason", "Only moderators see it."),
    ],
    confirm: [confirm, grave ? "danger" : "primary"],
    async submit(fields) {
      const answer = await request("POST", path, {
        body: { ...Object.fromEntries(fields), ...body },
      });
      dialog.close();
      await onDone(done, answer);
    },
  });
}
