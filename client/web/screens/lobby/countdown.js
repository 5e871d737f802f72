/** The seconds before the start, by the server's clock. */

import { askToCancel, mayCancel } from "../../components/host/actions.js";
import { whyNotRacing } from "../../components/host/outcomes.js";
import { cutOffOf } from "../../components/terms.js";
import { button, el, setText } from "../../lib/dom.js";
import { onAbort } from "../../lib/lifetime.js";
import { setTitle } from "../../lib/site.js";
import { sound } from "../../lib/sound.js";

/** @import { LoadedSession } from "../../net/session.js" */

const SOUNDED_SECONDS = 3;
/** A shorter countdown leaves no time to cancel and confirm. */
const CANCELLABLE_S = 10;

/** @param {LoadedSession} session @param {AbortSignal} signal */
export function countdown(session, signal) {
  const number = el("p.countdown-number.number", { "aria-live": "assertive" });
  const cutOff = cutOffOf(session.race);
  const leftOut = el("p.highlight.optional");
  const cancel = button("quiet small", () => askToCancel(session, signal), "Cancel the race");
  const element = el(
    "section.countdown.felt.centred",
    { hidden: true, "aria-label": "Countdown" },
    el("h1", session.game.name),
    number,
    el("p.muted", "Same deal. First one home wins."),
    cutOff && el("p.muted.small", cutOff),
    leftOut,
    cancel,
  );
  let timer = 0;

  function update() {
    clearTimeout(timer);
    const startsAt = session.race.starts_at;
    element.hidden = !startsAt;
    if (!startsAt) return;
    setText(leftOut, whyNotRacing(session.race));
    cancel.hidden = !mayCancel(session.race) || session.race.settings.countdown_s < CANCELLABLE_S;
    const left = startsAt - session.now();
    const seconds = Math.min(Math.ceil(left / 1000), session.race.settings.countdown_s);
    const text = seconds > 0 ? `${seconds}` : "Go";
    if (text !== number.textContent && seconds > 0 && seconds <= SOUNDED_SECONDS) sound("home");
    setText(number, text);
    setTitle(`${text}… ${session.game.name}`);
    if (left > 0) timer = setTimeout(update, left % 1000 || 1000);
  }

  onAbort(signal, () => clearTimeout(timer));
  return { element, update };
}
