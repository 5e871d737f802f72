/** "Start now": who is offered it, and the question about those whom it leaves out. */

import { liveDialog } from "../../components/live-dialog.js";
import { isHost } from "../../components/races.js";
import { el, fill, setText } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { nameElement } from "../../lib/names.js";
import { heldSeats } from "./status.js";

/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

const EARLY_START_AFTER_MS = 60_000;

/**
 * Not offered to a racer who would be left out by it, or who has nobody to race yet.
 * @param {LoadedSession} session
 */
export function mayStartEarly(session) {
  const { race, seat } = session;
  if (race.status !== "waiting" || race.policy.start !== "early") return false;
  if (race.seats.length < 2 || (seat && !seat.ready)) return false;
  if (isHost(race)) return race.seats.some(({ ready }) => ready);
  const waited = session.now() - (seat?.ready_at ?? Infinity);
  return !race.lobby.host_starts && waited >= EARLY_START_AFTER_MS;
}

/** @param {LoadedSession} session @param {AbortSignal} signal */
export async function startEarly(session, signal) {
  const start = async () => session.send({ type: "start" });
  if (!leftOut(session.race).length) return start();

  const list = el("ul.host-list", { "aria-label": "Left out", tabindex: 0 });
  const count = el("p.muted", { role: "status" });
  function refresh() {
    const items = leftOut(session.race);
    const some = `${plural(items.length, "racer")} will be left out, and can watch.`;
    setText(count, items.length ? some : "All who are here are ready now.");
    const same = items.map((item) => item.textContent).join("") === list.textContent;
    if (!same) fill(list, items);
  }
  liveDialog(
    {
      title: "Start without them?",
      content: [count, list],
      confirm: ["Start the race", start, "primary"],
      dismiss: "Wait",
      applies: () => mayStartEarly(session),
      refresh,
    },
    signal,
  );
}

/** @param {Race} race */
const leftOut = (race) =>
  [...race.seats.filter(({ ready }) => !ready), ...heldSeats(race)].map((each) =>
    el(
      "li.line",
      el("span", nameElement(each, race.seats)),
      el("small.muted", each.status === "held" ? "not here yet" : "not ready"),
    ),
  );
