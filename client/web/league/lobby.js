/** What a league race's lobby has to say, and what follows if a quick match falls through. */

import { request } from "../lib/api.js";
import { el, setText } from "../lib/dom.js";
import { actionButton, attempt } from "../lib/feedback.js";
import { timeLeft } from "../lib/format.js";
import { nameText } from "../lib/names.js";
import { ghostName, outcome } from "./ghosts.js";
import { quickMatch } from "./quick.js";

/** @import { Race } from "../race/messages.js" */
/** @import { Session } from "../race/session.js" */
/**
 * @typedef {{
 *   games: {game: string, rating: {rating: number} | null}[],
 *   rivals: {id: string, wins: number, losses: number}[],
 * }} Profile
 */

const TIME_TO_READ_MS = 2000;
const JUST_NOW_MS = 10_000;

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
 * The reason and the way on, for a cancelled quick match. Who was let down goes back in the queue.
 * @param {Session} session @returns {[reason: string, wayOn: Element]}
 */
export function afterCancelledMatch(session) {
  const { race, seat, game } = session;
  const overdueMs = session.now() - (race?.start_by ?? 0);
  const again = () => quickMatch(game.id);
  const button = actionButton("Find another opponent", again, "primary");
  const letDown = seat && (seat.ready || overdueMs < 0);
  if (letDown && overdueMs < JUST_NOW_MS) {
    // The wait also lets the page of the player who pressed Leave go away first.
    setTimeout(() => document.querySelector("dialog") ?? attempt(button, again), TIME_TO_READ_MS);
  }
  const late = seat?.ready ? "Your opponent did not get ready" : "It was not started";
  const reason = overdueMs < 0 ? "A player left before the start." : `${late} in time.`;
  return [`${reason} No rating has changed.`, button];
}
