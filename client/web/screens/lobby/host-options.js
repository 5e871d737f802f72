/** The host's options in a lobby. What concerns one person is on that person's row. */

import { askToCancel, changeRace } from "../../components/host/actions.js";
import { hosting } from "../../components/host/role.js";
import { liveDialog } from "../../components/live-dialog.js";
import { request } from "../../lib/api.js";
import { button, el, setText } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { keyedList } from "../../lib/keyed-list.js";
import { nameElement, nameText } from "../../lib/names.js";

/** @import { Lobby } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

/** @typedef {Lobby["removed"][number]} Removed */

const MOST_SEATS = 64;

/**
 * @param {LoadedSession} session @param {AbortSignal} signal
 * @param {{sitOut(): Promise<unknown>, leave(): Promise<unknown>}} ownSeat
 */
export function openHostOptions(session, signal, { sitOut, leave }) {
  /** What the button shows, so that a press does what its label says. */
  let locked = false;
  const toggleLock = () => changeRace(session.race, { locked: !locked });
  const addSeat = () => changeRace(session.race, { seats: session.race.settings.seats + 1 });
  const lock = setting(actionButton("", toggleLock, "small"));
  const size = setting(actionButton("Add a seat", addSeat, "small"));
  const list = el("ul.host-list", { "aria-label": "Removed", tabindex: -1 });
  const showRemoved = keyedList(
    list,
    (/** @type {Removed} */ { player }) => player,
    (removed) => removedRow(session, removed),
  );
  const ownSeat = el(
    "div.stack.gap-2",
    actionButton("Host without racing", () => sitOut().then(() => dialog.close())),
    actionButton("Leave", leave),
  );
  const cancel = button("danger", () => askToCancel(session, signal), "Cancel the race");

  function refresh() {
    const { lobby, settings, seats } = session.race;
    locked = lobby.locked;
    const regulars = lobby.regulars.length ? ", but for those who have raced here" : "";
    setText(lock.state, locked ? `Locked${regulars}` : "Anybody with the link can join");
    setText(lock.control, locked ? "Unlock" : "Lock");
    setText(size.state, `${seats.length} of ${settings.seats} seats taken`);
    size.control.hidden = settings.seats >= MOST_SEATS;
    showRemoved(lobby.removed);
    ownSeat.hidden = !session.seat;
  }

  const dialog = liveDialog(
    {
      title: "Host options",
      content: [
        el("div", el("ul.host-list", lock.element, size.element), list),
        el("div.stack.gap-2", ownSeat, cancel),
      ],
      applies: () => hosting(session.race) && session.race.status === "waiting",
      refresh,
    },
    signal,
  );
}

/** @param {HTMLElement} control */
function setting(control) {
  const state = el("span", { role: "status" });
  return { state, control, element: el("li.line", state, control) };
}

/** @param {LoadedSession} session @param {Removed} removed */
function removedRow({ race }, { player, name }) {
  const named = { name, seat: -1 };
  const readmit = () => request("DELETE", `/races/${race.id}/removed/${player}`);
  const back = actionButton("Let back in", readmit, "small");
  back.setAttribute("aria-label", `Let back in: ${nameText(named)}`);
  const who = el("span", nameElement(named), el("small.muted", "Removed"));
  return { element: el("li.line", who, back), show() {} };
}
