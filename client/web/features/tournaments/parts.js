/** The parts of a race's screens that tell of its tournament. Each fills an element that it is given. */

import { fixtureOf, matchScore, stageOf } from "../../components/tournament/fixtures.js";
import { namesIn } from "../../components/tournament/names.js";
import { mayComeBack } from "../../components/tournament/next-step.js";
import { countdownText } from "../../components/tournament/words.js";
import { playerId, requestAsPlayer } from "../../lib/api.js";
import { button, el, fill, find, setText } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { timeLeft } from "../../lib/format.js";
import { every } from "../../lib/lifetime.js";
import { redraw } from "../../lib/redraw.js";
import { goTo, siteUrl } from "../../lib/site.js";
import { sound } from "../../lib/sound.js";
import { tournamentSession } from "./sessions.js";
import { causeOf, costOfMissing, isDrawn, whatFollows, whyUnseated, worthOf } from "./wording.js";

/** @import { LoadedSession } from "../../net/session.js" */
/** @import { Tournament } from "../../net/tournament-view.js" */

/** @typedef {(element: HTMLElement, session: LoadedSession, signal: AbortSignal) => void} Part */

const TICK_MS = 250;
const WARN_AT_MS = 15_000;
const RETURN_AFTER_MS = 15_000;

/** @type {Part} */
export function eyebrow(element, session, signal) {
  keepDrawn(session, signal, (t) => {
    const { id, tournament } = session.race;
    const stage = stageOf(t, id, tournament?.round ?? 0);
    redraw(element, el("a.event-name", { href: t.url }, el("bdi", t.name)), ` · ${stage}`);
  });
}

/** @type {Part} */
export function readyTimer(element, session, signal) {
  const [score, timer] = [el("strong.optional"), el("span.number")];
  const alert = el("span.visually-hidden", { role: "alert" });
  const back = el("a", { href: urlOf(session), hidden: true });
  fill(element, score, timer, alert, back);
  keepDrawn(session, signal, (t) => {
    const { race, seat } = session;
    const left = race.start_by - session.now();
    const late = race.status === "waiting" && seat?.ready === false;
    const text = late
      ? `${timeLeft(left)} to get ready, or you ${costOfMissing(t, race)}.`
      : `The others have ${timeLeft(left)} to get ready.`;
    const warn = late && left <= Math.min(WARN_AT_MS, (t.ready_s * 1000) / 2);
    if (warn && !alert.textContent) {
      sound("warning");
      setText(alert, text);
    }
    setText(score, matchScore(t, race.id, namesIn(t)));
    setText(timer, seat ? text : whyUnseated(t, race) || `It starts within ${timeLeft(left)}.`);
    setText(back, `See ${tableOf(t)}`);
    back.hidden = Boolean(seat);
    timer.classList.toggle("hurry", warn);
  });
}

/** @type {Part} */
export function whileWatching(element, session, signal) {
  keepDrawn(session, signal, (t) => {
    const { race, seat } = session;
    const news = (!seat && whyUnseated(t, race)) || matchScore(t, race.id, namesIn(t));
    redraw(
      element,
      el("p.small", news),
      el("a.button.small", { href: t.url }, `See ${tableOf(t)}`),
    );
  });
}

/** @type {Part} */
export const worth = (element, session, signal) => tell(element, session, signal, worthOf);

/** @type {Part} */
export const whyCancelled = (element, session, signal) => tell(element, session, signal, causeOf);

/**
 * The main button. Somebody who was there as their race ended goes back by themselves, unless
 * they turn to something else on the page. Back and a reload start no such countdown.
 * @type {Part}
 */
export function wayBack(element, session, signal) {
  const back = el("a.button.primary", { href: urlOf(session) }, "Back to the table");
  const next = el("a.button", { hidden: true }, "Next race of the match");
  const seconds = el("span.number", { "aria-hidden": "true" });
  const stay = button("", () => back.focus(), "Stay here");
  const { race, seat } = session;
  const join = () => requestAsPlayer("POST", `/tournaments/${race.tournament?.id}/join`);
  const comeBack = actionButton("Come back", join);
  // Whoever was not ready has walked away, and needs to read what happened when they return.
  let returning = Boolean(find("#screen").dataset.after && seat?.ready);
  let leavesAt = Infinity;
  stay.hidden = comeBack.hidden = true;
  fill(element, back, stay, comeBack, next);

  function stop() {
    returning = false;
  }
  for (const type of ["click", "keydown", "pagehide"]) addEventListener(type, stop, { signal });

  keepDrawn(session, signal, (t) => {
    // Leaving while the server is away would end on the browser's error page, for good.
    const connected = followed(session).connectionState === "open";
    // While a match goes on, the way leads to its next race.
    const counting = returning && connected && !t.you?.in_round;
    leavesAt = counting ? Math.min(leavesAt, performance.now() + RETURN_AFTER_MS) : Infinity;
    const left = Math.ceil((leavesAt - performance.now()) / 1000);
    const label = `${isDrawn(t, race) || seat ? "Back to" : "See"} ${tableOf(t)}`;
    if (back.firstChild?.textContent !== label) fill(back, label);
    if (!seconds.isConnected) back.append(seconds);
    setText(seconds, `in ${left}`);
    seconds.hidden = stay.hidden = !counting;
    comeBack.hidden = !mayComeBack(t);
    const [following] = fixtureOf(t, race.id)?.later ?? [];
    next.hidden = !following || following.id === t.you?.race;
    if (following) next.href = siteUrl(`/r/${following.id}`);
    if (left > 0) return;
    stop();
    goTo(t.url);
  });
}

/**
 * What happened and what follows. The countdown is kept from a screen reader, which would read
 * out each second.
 * @param {HTMLElement} element @param {LoadedSession} session @param {AbortSignal} signal
 * @param {typeof worthOf} words
 */
function tell(element, session, signal, words) {
  const [text, timer] = [el("span"), el("strong.number", { "aria-hidden": "true" })];
  fill(element, text, timer);
  keepDrawn(session, signal, (t) => {
    const [race, now] = [session.race, session.now()];
    const follows = whatFollows(t, { now, organiser: t.organiser.player === playerId() });
    setText(text, `${words(t, race)} ${follows}`.trim());
    const at = follows && t.next_round_at;
    setText(timer, at ? ` That is in ${countdownText(at - now)}.` : "");
  });
}

/** @param {LoadedSession} session @param {AbortSignal} signal @param {(t: Tournament) => void} draw */
function keepDrawn(session, signal, draw) {
  const event = followed(session);
  const tick = () => signal.aborted || (event.tournament && draw(event.tournament));
  event.subscribe(tick);
  every(TICK_MS, signal, tick);
  tick();
}

/** @param {LoadedSession} session */
const followed = ({ race }) => tournamentSession(race.tournament?.id ?? "");

/** @param {LoadedSession} session */
const urlOf = ({ race }) => `/t/${race.tournament?.id}`;

/** @param {Tournament} t */
const tableOf = ({ format }) => (format === "knockout" ? "the bracket" : "the table");
