/** The way from a result to the next race: the buttons, and who is in the rematch. */

import { nextGameButton } from "../../components/next-game.js";
import { pollRace } from "../../components/race-polling.js";
import {
  isHost,
  joinOrWatch,
  mayAskForRematch,
  rematchButton,
  startRace,
} from "../../components/races.js";
import { raceType } from "../../features/registry.js";
import { playerId, requestAsPlayer } from "../../lib/api.js";
import { el, fill, find, pageData, setText } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { onAbort } from "../../lib/lifetime.js";
import { nameElement } from "../../lib/names.js";
import { attendance, offerOf } from "./rematch-state.js";

/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */
/** @import { Offer } from "./rematch-state.js" */

/** @param {LoadedSession} session @param {AbortSignal} signal */
export function createNextRace(session, signal) {
  const { race, you } = session;
  const ownWay = raceType(race).wayOn?.(session, signal);
  if (ownWay) return { buttons: ownWay, news: [], update: undefined };
  const buttons = el("span.next-race");
  const news = el("p.highlight", { role: "status" });
  const roster = el("ul.chips.row.small", { "aria-label": "Who is in the rematch" });
  // These two stay the same elements, so a press that is under way is not lost.
  const again = playAgainButton(race, you);
  const nextGame = nextGameButton(race);
  let buttonsFor = "";
  let rosterOf = "";

  /** @param {Race | null} next */
  function show(next) {
    const [offer, remark] = offerOf(next, playerId(), you !== null);
    const stands = offer === "none" ? null : next;
    setText(news, next ? `${inWords(next)} ${remark}`.trim() : "");
    const people = stands && offer !== "past" ? attendance(stands) : [];
    if (rosterOf !== JSON.stringify(people)) {
      rosterOf = JSON.stringify(people);
      const chip = (/** @type {(typeof people)[number]} */ each) =>
        el(
          "li.line",
          { "data-good": each.here },
          nameElement(each, people),
          el("span.muted", ` ${each.state}`),
        );
      fill(roster, people.map(chip));
    }
    roster.hidden = !people.length;

    const mayChange = isHost(stands ?? race) && (!stands || stands.status === "waiting");
    const state = [offer, stands?.id, stands?.status, mayChange].join();
    if (state === buttonsFor) return;
    buttonsFor = state;
    const hadFocus = buttons.contains(document.activeElement);
    fill(buttons, stands ? rematchButtons(offer, stands) : again, mayChange && nextGame);
    if (hadFocus) find("a, button", buttons).focus({ preventScroll: true });
  }

  /** @param {Offer} offer @param {Race} next */
  function rematchButtons(offer, next) {
    const go = (/** @type {string} */ label, href = next.url) =>
      el("a.button.primary", { href }, label);
    const join = (/** @type {string} */ label, style = "primary") =>
      actionButton(label, () => joinOrWatch(next), style);
    const decline = () =>
      actionButton("Sit this one out", async () => {
        await requestAsPlayer("POST", `/races/${next.id}/leave`);
        follow(next.id);
      });
    const waiting = next.status === "waiting";
    if (offer === "past") return [go("Go to the current race", `/s/${next.id}/current`)];
    if (offer === "held") return [race.series.winner ? join("Take your seat") : again, decline()];
    if (offer === "seated")
      return [go(waiting ? "Back to the lobby" : "Back to the race"), waiting && decline()];
    if (offer === "hosting") return [go("Go to the lobby")];
    if (offer === "watch") return [go(waiting ? "Follow the rematch" : "Watch the rematch")];
    if (mayAskForRematch(race))
      return [join("Take a seat"), el("a.button", { href: next.url }, "Watch")];
    return [go("Follow the rematch"), join("Take a seat", "")];
  }

  let polling = new AbortController();
  onAbort(signal, () => polling.abort());
  /** @param {string} id */
  function follow(id) {
    polling.abort();
    polling = new AbortController();
    pollRace(id, polling.signal, (next) => {
      if (next?.status === "cancelled" && next.rematch) return follow(next.rematch);
      // The socket tells of whatever follows a rematch that was cancelled.
      if (!next || next.status === "cancelled" || next.status === "finished") polling.abort();
      show(next);
    });
  }

  /** @type {string | null} */
  let followed = null;
  const alone = race.settings.seats === 1;
  if (alone) fill(buttons, again);
  else show(null);
  return {
    buttons,
    news: [news, roster],
    update() {
      const { rematch } = session.race;
      if (!rematch || rematch === followed) return;
      followed = rematch;
      if (!alone) follow(rematch);
      else if (you === null)
        fill(buttons, el("a.button.primary", { href: `/r/${rematch}` }, "Follow the next deal"));
    },
  };
}

/** @param {Race} race @param {number | null} you */
function playAgainButton(race, you) {
  const own = you !== null && raceType(race).playAgain?.(race);
  if (own) return own;
  if (race.settings.seats > 1 && mayAskForRematch(race)) return rematchButton(race);
  return actionButton("Race a friend", () => startRace({ game: race.game }), "primary");
}

/** @param {Race} next */
function inWords(next) {
  if (next.status === "cancelled") return "The rematch was called off.";
  if (next.status === "finished") return "The racing has gone on since.";
  const what = next.series.number > 1 ? "rematch" : "new series";
  const how = next.status === "waiting" ? `There is a ${what}.` : `The ${what} has started.`;
  return `${how} The game is ${pageData().games[next.game] ?? next.game}.`;
}
