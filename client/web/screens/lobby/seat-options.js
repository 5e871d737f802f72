/** What can be done about one person in a lobby: anybody reports, and the host does the rest. */

import { deleteSeat, handOn } from "../../components/host/actions.js";
import { hosting } from "../../components/host/role.js";
import { liveDialog } from "../../components/live-dialog.js";
import { reportName } from "../../components/reporting.js";
import { button, el } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { onAbort } from "../../lib/lifetime.js";
import { nameText } from "../../lib/names.js";
import { heldSeats } from "./status.js";

/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */
/** @import { Entry } from "./roster.js" */

/** The host's own seat cannot be freed, but one that is only kept for them can. @param {Race} race @param {Entry} entry */
const hostMayAct = (race, { player, status }) =>
  hosting(race) && (status === "held" || (status === "waiting" && player !== race.host?.owner));

/** @param {LoadedSession} session @param {Entry} entry @param {AbortSignal} signal */
export function openSeatOptions(session, entry, signal) {
  const seated = "ready" in entry;
  const name = nameText(entry, seated ? session.race.seats : []);

  /** @param {Race} race */
  const unchanged = (race) =>
    race.status === "waiting" &&
    (seated ? race.seats : heldSeats(race)).some(
      ({ seat, player }) => seat === entry.seat && player === entry.player,
    );

  const free = () => deleteSeat(session.race, entry);

  /** @type {(label: string, action: () => Promise<unknown>, effect: string, style?: string) => Element} */
  const option = (label, action, effect, style) =>
    el(
      "div.stack.gap-1",
      actionButton(label, () => action().then(() => dialog.close()), style),
      el("p.muted.small", effect),
    );

  const powers = seated
    ? [
        option("Make host", () => handOn(session.race, entry), "They get the role in your place."),
        option(
          "Remove",
          free,
          "They can watch, but not join or chat until you let them back in.",
          "danger",
        ),
      ]
    : [option("Open this seat", free, "It is no longer kept for them, and another can take it.")];
  const report = () => {
    dialog.close();
    const form = reportName(entry.player, name);
    onAbort(signal, () => form.close());
  };
  const host = hostMayAct(session.race, entry);
  const content = [host && powers, button("quiet", report, "Report this name")];
  const applies = () => !host || (hosting(session.race) && unchanged(session.race));
  const dialog = liveDialog({ title: name, content, applies }, signal);
  return dialog;
}
