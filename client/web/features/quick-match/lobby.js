/** A quick match's lobby, and what follows if the match is cancelled. */

import { request } from "../../lib/api.js";
import { el, find, setText } from "../../lib/dom.js";
import { actionButton, attempt } from "../../lib/feedback.js";
import { timeLeft } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";
import { quickMatch } from "./queue.js";

/** @import { LoadedSession } from "../../net/session.js" */

/**
 * @typedef {{
 *   games: {game: string, rating: {rating: number} | null}[],
 *   rivals: {id: string, wins: number, losses: number}[],
 * }} Profile
 */

const TIME_TO_READ_MS = 2000;
const JUST_NOW_MS = 10_000;
const APART = "You may not be paired with that opponent again for two minutes.";
const SEEN = "match seen";

/** The Back button may restore this page with its timers running, and they must not requeue. */
let pageWasLeft = false;
addEventListener("pagehide", () => {
  pageWasLeft = true;
});

/** The opponent's rating, and the time left to get ready. @param {LoadedSession} session */
export function lobbyNote(session) {
  const [opponent, timer] = [el("span"), el("span.number")];
  const tick = () => {
    const left = timeLeft(session.race.start_by - session.now());
    setText(timer, `${left} to get ready, or the match is off. Missing several earns a wait.`);
    if (session.race.status === "waiting") setTimeout(tick, 250);
  };
  markSeen();
  describeOpponent(session).then((text) => setText(opponent, text));
  tick();
  return [opponent, timer];
}

/** Their rating, and the player's record against them. @param {LoadedSession} session */
async function describeOpponent({ seat, race }) {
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
 * A player whose opponent caused the cancellation rejoins the queue, unless they are only
 * revisiting this page.
 * @param {LoadedSession} session @returns {[reason: string, action: Element]}
 */
export function afterCancelledMatch(session) {
  const { seat, game } = session;
  const { cancelled_by, start_by } = session.race;
  const again = () => quickMatch(game.id, seat ? APART : "");
  const button = actionButton("Find another opponent", again, "primary");
  if (session.race.cancelled_by_moderator)
    return ["A moderator cancelled it. No rating has changed.", button];
  const expired = cancelled_by === null;
  const leftIt = cancelled_by === seat?.seat;
  const blameless = seat && (expired ? seat.ready : !leftIt);
  const cameBack = history.state === SEEN && find("#screen").dataset.after !== "lobby";
  markSeen();
  if (blameless && !cameBack && session.now() - start_by < JUST_NOW_MS) {
    const requeue = () => pageWasLeft || document.querySelector("dialog") || attempt(button, again);
    setTimeout(requeue, TIME_TO_READ_MS);
  }
  const late = seat?.ready ? "Your opponent did not get ready" : "It was not started";
  const left = `${leftIt ? "You" : "A player"} left before the start.`;
  const sentences = [
    expired ? `${late} in time.` : left,
    "No rating has changed.",
    seat && APART,
    seat && !blameless && "Leaving or missing several matches earns a wait.",
  ];
  return [sentences.filter(Boolean).join(" "), button];
}

/** Marks this entry of the tab's history, which Back, Forward and a reload all lead to again. */
const markSeen = () => history.replaceState(SEEN, "");
