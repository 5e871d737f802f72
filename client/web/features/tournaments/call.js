/** On the page of any other race, calls an entrant to the race that their tournament has for them. */

import { stageOf } from "../../components/tournament/fixtures.js";
import { hasRacesToCome } from "../../components/tournament/own.js";
import { RaceCall } from "../../components/tournament/race-call.js";
import { button, el, setText } from "../../lib/dom.js";
import { timeLeft } from "../../lib/format.js";
import { siteUrl } from "../../lib/site.js";
import { wakeSwitch } from "../../lib/wake-lock.js";
import { tournamentSession } from "./sessions.js";

/** @import { LoadedSession } from "../../net/session.js" */

const TICK_MS = 250;
/** Long enough to read the result of the race before. */
const NOTICE_MS = 6000;

/** @param {string} id The tournament's. @param {LoadedSession} session This page's race. */
export function callToRaces(id, session) {
  const event = tournamentSession(id);
  const call = new RaceCall(show, NOTICE_MS);
  const stayAwakeWhile = wakeSwitch();
  const [news, timer] = [el("strong", { role: "alert" }), el("span.number")];
  const go = el("a.button.primary.small", "Go to my race");
  const stay = button("small", () => call.stay(), "Stay here");
  const banner = el(
    "aside.race-call.felt.row.spread",
    { hidden: true, "aria-label": "Your tournament" },
    el("p.small", news, " ", timer),
    el("div.row", go, stay),
  );
  document.body.append(banner);

  function show() {
    const { tournament: t } = event;
    const { race, seat } = session;
    // Nobody is taken from a seat, or two tournaments could pass them to and fro. They hear the call.
    const seated = seat?.time_ms === null && race.status !== "cancelled";
    if (seated && call.leavesAt !== null) return call.stay();
    banner.hidden = !(t?.you?.race && call.seat && call.needed);
    if (banner.hidden || !t?.you?.race || !call.seat) return setText(news, "");
    go.href = siteUrl(`/r/${t.you.race}`);
    stay.hidden = call.leavesAt === null;
    setText(news, `Your next race is open: ${stageOf(t, t.you.race, t.round)}.`);
    setText(timer, urgency(call.seat.state, call.seat.startBy));
  }

  /** @param {string} state @param {number} startBy */
  function urgency(state, startBy) {
    if (call.leavesAt !== null) {
      return `Going there in ${Math.max(1, Math.ceil((call.leavesAt - performance.now()) / 1000))}…`;
    }
    if (state === "lobby") return `${timeLeft(startBy - event.now())} to get ready.`;
    return state === "racing" ? "The clock is running." : "It is about to start.";
  }

  function follow() {
    const { tournament: t } = event;
    if (!t) return;
    const entered = hasRacesToCome(t);
    stayAwakeWhile(entered);
    if (!entered && session.race.tournament?.id !== id) event.close();
    const drawn = (entered && t.you?.race) || null;
    call.follow(drawn === session.race.id ? null : drawn);
    show();
  }

  event.subscribe(follow);
  setInterval(show, TICK_MS);
  follow();
}
