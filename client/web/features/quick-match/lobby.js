/** What a league race's lobby has to say, and what follows if a quick match falls through. */

import { request } from "../../lib/api.js";
import { el, find, setText } from "../../lib/dom.js";
import { actionButton, attempt } from "../../lib/feedback.js";
import { timeLeft } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";
import { ghostName, outcome } from "../ghosts/ghost.js";
import { quickMatch } from "./queue.js";

/** @import { Race } from "../../net/messages.js" */
/** @import { Session } from "../../net/session.js" */
/**
 * @typedef {{
 *   games: {game: string, rating: {rating: number} | null}[],
 *   rivals: {id: string, wins: number, losses: number}[],
 * }} Profile
 */

const TIME_TO_READ_MS = 2000;
const JUST_NOW_MS = 10_000;
const SEEN = "match seen";

/** Back may restore this page as it was, timers and all. */
let pageWasLeft = false;
addEventListener("pagehide", () => {
  pageWasLeft = true;
});

/** A line for above the Ready button. It keeps itself current. @param {Session} session */
export function lobbyNote(session) {
  const race = /** @type {Race} */ (session.race);
  const note = el("p", { class: "lobby-note small" });
  if (race.kind === "daily") {
    setText(note, "You have one try. It counts once you press Ready.");
  } else if (race.kind === "ghost") {
    request("GET", `/races/${race.id}/pace`).then(
      (ghost) => setText(note, `Against ${ghostName(ghost)}, a recording: ${outcome(ghost)}.`),
      () => setText(note, "Against a recording."),
    );
  } else if (race.kind === "match") {
    markSeen();
    const [opponent, timer] = [el("span"), el("span", { class: "number" })];
    note.append(opponent, timer);
    describeOpponent(session, race).then((text) => setText(opponent, text));
    const tick = () => {
      const left = timeLeft(race.start_by - session.now());
      setText(timer, `${left} to get ready, or the match is off.`);
      if (session.race?.status === "waiting") setTimeout(tick, 250);
    };
    tick();
  }
  return note;
}

/** Their rating, and the player's record against them. @param {Session} session @param {Race} race */
async function describeOpponent({ seat }, race) {
  const other = seat && race.seats.find(({ player }) => player !== seat.player);
  if (!other) return "";
  /** @type {Profile | null} */
  const profile = await request("GET", `/players/${other.player}?rivals=1`).catch(() => null);
  if (!profile) return "";
  const rating = profile.games.find(({ game }) => game === race.game)?.rating;
  const met = profile.rivals.find(({ id }) => id === seat.player);
  const standing = rating ? `rated ${rating.rating}` : "not rated yet";
  const record = met ? ` You have won ${met.losses} and lost ${met.wins}.` : "";
  return `${nameText(other, race.seats)} is ${standing}.${record}`;
}

/**
 * The reason and the way on, for a cancelled quick match. Who was let down goes back in the queue,
 * unless they have only come back to this page.
 * @param {Session} session @returns {[reason: string, wayOn: Element]}
 */
export function afterCancelledMatch(session) {
  const { seat, game } = session;
  const { cancelled_by, start_by } = /** @type {Race} */ (session.race);
  const again = () => quickMatch(game.id);
  const button = actionButton("Find another opponent", again, "primary");
  const expired = cancelled_by === null;
  const leftIt = cancelled_by === seat?.seat;
  const letDown = seat && (expired ? seat.ready : !leftIt);
  const cameBack = history.state === SEEN && find("#screen").dataset.after !== "lobby";
  markSeen();
  if (letDown && !cameBack && session.now() - start_by < JUST_NOW_MS) {
    const requeue = () => pageWasLeft || document.querySelector("dialog") || attempt(button, again);
    setTimeout(requeue, TIME_TO_READ_MS);
  }
  const late = seat?.ready ? "Your opponent did not get ready" : "It was not started";
  const left = `${leftIt ? "You" : "A player"} left before the start.`;
  return [`${expired ? `${late} in time.` : left} No rating has changed.`, button];
}

/** Marks this entry of the tab's history, which Back, Forward and a reload all lead to again. */
const markSeen = () => history.replaceState(SEEN, "");
