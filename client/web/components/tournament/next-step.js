/** What happens next in a tournament, for one viewer. Pure. */

import { ordinal } from "../../lib/format.js";
import {
  hasRoundForAll,
  isOver,
  isRacing,
  openRaces,
  roundName,
  takesEntrants,
  when,
} from "./words.js";

/** @import { Entry, Tournament } from "../../net/tournament-view.js" */

/**
 * @typedef {object} OwnSeat How the viewer stands in the race that they are drawn in.
 * @property {"lobby" | "ready" | "racing" | "done" | "left_out"} state
 * @property {number} startBy
 *
 * @typedef {{organiser?: boolean, seat?: OwnSeat | null, now: number}} Viewer
 * @typedef {{text: string, at: number | null}} Step `at` is the time to count down to.
 */

/** @param {Tournament} t @param {Viewer} viewer @returns {Step} */
export function nextStep(t, viewer) {
  const { you } = t;
  if (isOver(t)) return { text: ending(t), at: null };
  if (you?.in_round && you.standing.status === "in") return inRound(t, you, viewer.seat);
  const own = you ? ownPart(t, you) : !viewer.organiser && forStranger(t);
  const text = [own, progress(t, viewer)].filter(Boolean).join(" ");
  return { text, at: t.next_round_at };
}

/** The same for everybody. @param {Tournament} t @param {Viewer} viewer */
export function progress(t, { organiser, now }) {
  if (isOver(t)) return ending({ ...t, you: null });
  if (isRacing(t)) return running(t);
  const next = roundName(t, t.round + 1);
  const again = t.races.some(({ status, round }) => status === "void" && round === t.round + 1);
  const lead = again ? `The results of ${next} are void. ` : "";
  const what = again ? "the replay" : next;
  if (t.paused) return `${lead}The tournament is paused before ${what}.`;
  if (t.next_round_at) {
    const verb = what.endsWith("finals") ? "start" : "starts";
    const start = `${what[0].toUpperCase()}${what.slice(1)} ${verb} ${when(t.next_round_at, now)}.`;
    const risk = lacksEntrants(t) ? " Without two entrants by then, the tournament ends." : "";
    return `${lead}${start}${risk}`;
  }
  if (!organiser) return `${lead}Waiting for the organiser to start ${what}.`;
  if (lacksEntrants(t)) return `${lead}Share the link or add bots: a round needs two entrants.`;
  return `${lead}Start ${what} when everybody is ${t.round ? "back" : "in"}.`;
}

/** A bracket that has begun always goes on. @param {Tournament} t */
export const lacksEntrants = (t) => t.entrants < 2 && !(t.format === "knockout" && t.round);

/** Whether the viewer, who has withdrawn or was marked absent, would race again. @param {Tournament} t */
export function mayComeBack(t) {
  const own = t.you?.standing;
  if (!own || own.status === "in" || own.out || isOver(t)) return false;
  return takesEntrants(t) || (t.format === "knockout" && own.seed !== null);
}

/** @param {Tournament} t */
function running(t) {
  const round = roundName(t, t.round);
  const open = openRaces(t).length;
  if (t.paused) return `The tournament is paused${open ? ", but races that are open go on" : ""}.`;
  if (!open) return `Finding the deals for ${round}…`;
  if (t.you?.standing.status !== "in" || t.you.standing.out) return `Racing now: ${round}.`;
  const others = t.format === "knockout" ? "matches" : "heats";
  return `Waiting for ${open > 1 ? `the ${others} of ` : ""}${round} to end.`;
}

/** @param {Tournament} t @param {Entry} you @param {Viewer["seat"]} seat @returns {Step} */
function inRound(t, { race }, seat) {
  const say = (/** @type {string} */ text) => ({ text, at: null });
  if (!race && t.paused) return say("The tournament is paused. Your match goes on afterwards.");
  if (!race) return say("Finding the deal for your race…");
  switch (seat?.state) {
    case "lobby":
      return { text: "Your race is open. Get ready in time, or be left out.", at: seat.startBy };
    case "ready":
      return say("Your race is about to start.");
    case "racing":
      return say("Your race is on, and the clock is running.");
    case "done":
      return say("Your run is over. Waiting for the others in your race.");
    case "left_out":
      return say(
        `Your race is going on without you.${hasRoundForAll(t) ? " Stay for the next." : ""}`,
      );
    default:
      return say("You have a race in this round.");
  }
}

/** @param {Tournament} t @param {Entry} you */
function ownPart(t, { standing }) {
  const { status, out, rounds, player } = standing;
  const knockout = t.format === "knockout";
  if (status === "removed") return "The organiser has removed you. You can still watch.";
  if (out && knockout) return `You went out in ${roundName(t, rounds.indexOf(0) + 1)}.`;
  if (out) return "You are not in the final.";
  if (status !== "in") {
    const why =
      status === "absent" ? "You were not there, so you are marked absent" : "You have withdrawn";
    return `${why}${mayComeBack(t) ? ". Come back to race again" : ""}.`;
  }
  const raced = (rounds[t.round - 1] ?? null) !== null;
  if (knockout && t.round) return raced ? "You are through." : "You have a bye, and are through.";
  if (!t.round) return "You are in. Keep this page open.";
  if (!isRacing(t)) return aboutFinal(t) && chanceOfFinal(t, standing.place);
  if (raced) return aboutFinal(t);
  const missed = t.races.some(
    (race) => race.round === t.round && race.status !== "void" && race.players.includes(player),
  );
  const why = missed ? "You missed this round" : "You came after this round began";
  return `${why}${hasRoundForAll(t) ? ", and race in the next" : ""}.`;
}

/** @param {Tournament} t */
function forStranger(t) {
  if (!takesEntrants(t)) return "It is too late to join, but you can watch.";
  if (!t.round) return "Join to race.";
  return aboutFinal(t) ?? "You can still join, from the next round on.";
}

/** Null unless the next round is a final. @param {Tournament} t */
const aboutFinal = (t) => (t.rounds[t.round]?.final ? `Only the best ${t.final} go on.` : null);

/** Others may yet withdraw or come back. @param {Tournament} t @param {number} place The viewer's. */
function chanceOfFinal(t, place) {
  const seats = t.final ?? 0;
  const rivals = t.standings.filter(({ status }) => status === "in");
  if (rivals.filter((row) => row.place < place).length >= seats)
    return `${aboutFinal(t)} As things stand, you are not among them.`;
  // A socket carries only the first rows, and those beyond may be ahead or level.
  if (t.rows > t.standings.length && t.standings.every((row) => row.place <= place))
    return aboutFinal(t);
  return rivals.filter((row) => row.place <= place).length > seats
    ? "You are level at the cut for the final, so the lot decides."
    : "As things stand, you are in the final.";
}

/** @param {Tournament} t */
function ending(t) {
  const { status, ended_early, you, rows } = t;
  const why = t.starts_at && lacksEntrants(t) ? ", with too few entrants" : "";
  if (status === "cancelled")
    return `The tournament was cancelled${why || " before a round was finished"}.`;
  const over = ended_early ? `The tournament ended early${why}.` : "The tournament is over.";
  if (you?.standing.status === "removed") return `${over} The organiser removed you from it.`;
  return you?.standing.place ? `${over} You came ${ordinal(you.standing.place)} of ${rows}.` : over;
}
