/** The screen of a race that was cancelled. */

import { messageScreen } from "../../components/message-screen.js";
import { pollRace } from "../../components/race-polling.js";
import { mayAskForRematch, startAnother } from "../../components/races.js";
import { raceType } from "../../features/registry.js";
import { el, setText } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { onAbort } from "../../lib/lifetime.js";

/** @import { Race } from "../../net/messages.js" */

/** @type {ReturnType<typeof messageScreen>} */
export function mount(root, session, signal) {
  // Somebody who wins a tournament's match by forfeit should not read that it was cancelled.
  const { tournament, starts_at } = session.race;
  const heading = `This race was ${tournament && !starts_at ? "not played" : "cancelled"}`;
  return messageScreen(heading, explain)(root, session, signal);
}

/** @type {Parameters<typeof messageScreen>[1]} */
function explain(session, signal) {
  const { race, you } = session;
  const reason = whyCancelled(race, you);
  const inSeries = race.series.previous && race.settings.seats > 1;
  return inSeries ? backToSeries(race, reason, signal) : raceType(race).cancelled(session, reason);
}

/** @param {Race} race @param {number | null} you */
function whyCancelled({ cancelled_by, cancelled_by_host, cancelled_by_moderator, starts_at }, you) {
  if (cancelled_by_host || cancelled_by_moderator) {
    const who = cancelled_by_host ? "The host" : "A moderator";
    return `${who} cancelled it${starts_at ? ", so it counts for nothing" : ""}.`;
  }
  if (cancelled_by === null) return "Nobody started it in time.";
  return `${cancelled_by === you ? "You" : "A player"} left before the start.`;
}

/**
 * @param {Race} race @param {string} reason @param {AbortSignal} signal
 * @returns {[reason: Element, ...actions: Element[]]}
 */
function backToSeries(race, reason, signal) {
  const { id, number, previous } = race.series;
  // A series that was to begin with this race has nothing to show.
  const link =
    number > 1
      ? el("a.button", { href: `/s/${id}` }, "See the series")
      : el("a.button", { href: `/r/${previous}` }, "See the last result");
  const again = actionButton("Go on with the series", () => startAnother(race), "primary");
  const kept = number > 1 ? `${reason} The series keeps its wins.` : reason;
  const words = el("span", kept, " ", newsOfSuccessor(race, signal));
  return mayAskForRematch(race) ? [words, again, link] : [words, link];
}

/** This race's socket says nothing when somebody goes on. @param {Race} race @param {AbortSignal} signal */
function newsOfSuccessor({ id, series }, signal) {
  const news = el("strong.highlight", { role: "status" });
  const found = new AbortController();
  onAbort(signal, () => found.abort());
  pollRace(series.previous ?? id, found.signal, (previous) => {
    if (!previous?.rematch || previous.rematch === id) return;
    setText(news, "Another race has taken its place.");
    found.abort();
  });
  return news;
}
