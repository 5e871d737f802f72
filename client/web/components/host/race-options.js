/** The host's options during a race: end an idle run, hand the role on, cancel. */

import { button, el, setText } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { clock, timeLeft } from "../../lib/format.js";
import { keyedList } from "../../lib/keyed-list.js";
import { nameElement, nameText } from "../../lib/names.js";
import { liveDialog } from "../live-dialog.js";
import { ending } from "../racers.js";
import { askToCancel, handOn, mayCancel, mayTakeRole } from "./actions.js";
import { idleMs, warn, warningLeft } from "./idleness.js";
import { hosting } from "./role.js";

/** @import { Seat } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

const RULE =
  "You can end a run that has had no move for a minute. Its racer is warned first, and keeps " +
  "their score.";
const WORTH_SAYING_MS = 15_000;

/** @param {LoadedSession} session @param {AbortSignal} signal */
export function openRaceOptions(session, signal) {
  const list = el("ul.host-list", { "aria-label": "Racers", tabindex: -1 });
  const showRacers = keyedList(
    list,
    (/** @type {Seat} */ { player }) => player,
    (seat) => racerRow(session, seat),
  );
  const cancel = button("danger", () => askToCancel(session, signal), "Cancel the race");
  const people = () => session.race.seats.filter((seat) => !seat.level && seat !== session.seat);
  liveDialog(
    {
      title: "Host options",
      content: [el("p.muted.small", RULE), list, cancel],
      applies: () => hosting(session.race),
      refresh() {
        showRacers(people());
        cancel.hidden = !mayCancel(session.race);
      },
    },
    signal,
  );
}

/** @param {LoadedSession} session @param {Seat} racer */
function racerRow(session, racer) {
  const { seats } = session.race;
  const state = el("small.muted.number");
  const end = actionButton("End run", () => warn(session, racer), "small");
  const hand = actionButton("Make host", () => handOn(session.race, racer), "quiet small");
  end.setAttribute("aria-label", `End run: ${nameText(racer, seats)}`);
  hand.setAttribute("aria-label", `Make host: ${nameText(racer, seats)}`);
  return {
    element: el("li.line", el("span", nameElement(racer, seats), state), hand, end),
    /** @param {Seat} seat */
    show(seat) {
      setText(state, ending(seat) || activity(session, seat));
      end.hidden = seat.status !== "racing";
      hand.hidden = !mayTakeRole(session.race, seat);
    },
  };
}

/** @param {LoadedSession} session @param {Seat} seat */
function activity(session, seat) {
  const [left, idle] = [warningLeft(session, seat), idleMs(session, seat)];
  if (left !== null) return `Warned: ${timeLeft(left)} left`;
  return idle < WORTH_SAYING_MS ? "Racing" : `Idle for ${clock(idle)}`;
}
