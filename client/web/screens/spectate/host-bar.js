/** A watching host's line: who has walked away, and the way to end their run. */

import {
  IDLE_MS,
  idleMs,
  noteActivity,
  otherRuns,
  warn,
  warningLeft,
} from "../../components/host/idleness.js";
import { openRaceOptions } from "../../components/host/race-options.js";
import { hosting, watchRole } from "../../components/host/role.js";
import { button, el, setText } from "../../lib/dom.js";
import { actionButton, toast } from "../../lib/feedback.js";
import { timeLeft } from "../../lib/format.js";
import { every } from "../../lib/lifetime.js";
import { nameText } from "../../lib/names.js";

/** @import { Seat } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

const TICK_MS = 250;

/** @param {LoadedSession} session @param {AbortSignal} signal */
export function hostBar(session, signal) {
  const news = el("span", { role: "status" });
  const timer = el("span.number", { role: "timer" });
  const end = actionButton("", () => Promise.all(idle().map(warnOne)), "primary small");
  const options = button("quiet small", () => openRaceOptions(session, signal), "Host options");
  const element = el("div.host-bar.row.small", el("p", news, " ", timer), end, options);
  const checkRole = watchRole(session, toast);

  const runs = () => otherRuns(session.race, session.you);
  const isWarned = (/** @type {Seat} */ seat) => warningLeft(session, seat) !== null;
  const idle = () => runs().filter((seat) => !isWarned(seat) && idleMs(session, seat) >= IDLE_MS);
  const warnOne = (/** @type {Seat} */ seat) => warn(session, seat);

  /** "Bob has", "3 racers have". @param {Seat[]} seats */
  const whoHas = (seats) =>
    seats.length > 1
      ? `${seats.length} racers have`
      : `${nameText(seats[0], session.race.seats)} has`;

  function update() {
    noteActivity(session);
    checkRole();
    element.hidden = !hosting(session.race);
    if (element.hidden) return;
    const [idlers, warned] = [idle(), runs().filter(isWarned)];
    const waiting = !idlers.length && warned.length > 0;
    const left = Math.max(...warned.map((seat) => warningLeft(session, seat) ?? 0));
    if (idlers.length) setText(news, `${whoHas(idlers)} not moved for a minute.`);
    else setText(news, waiting ? `${whoHas(warned)} been warned.` : "");
    setText(timer, waiting ? `${timeLeft(left)} left to answer.` : "");
    setText(end, idlers.length > 1 ? "End their runs" : "End their run");
    if (!idlers.length && document.activeElement === end) options.focus();
    end.hidden = !idlers.length;
  }

  // Not by animation frames, which a hidden tab does not get.
  every(TICK_MS, signal, update);
  update();
  return element;
}
