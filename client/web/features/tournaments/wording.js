/** What a tournament's race means for one viewer, in words. Pure. */

import { fixtureOf, matchScore } from "../../components/tournament/fixtures.js";
import { namesIn } from "../../components/tournament/names.js";
import { nextStep, progress } from "../../components/tournament/next-step.js";
import {
  hasRoundForAll,
  inPoints,
  isOver,
  pointsText,
  roundName,
} from "../../components/tournament/words.js";
import { ordinal } from "../../lib/format.js";

/** @import { Viewer } from "../../components/tournament/next-step.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { Match, Tournament } from "../../net/tournament-view.js" */

const HOW_DECIDED = {
  bye: "",
  wins: "",
  forfeit: " by forfeit",
  score: " on total score",
  seed: " as the better seed",
};

/** @param {Tournament} t */
const viewerOf = (t) => t.you?.standing.player;

/** @param {Race} race */
const roundOf = ({ tournament }) => tournament?.round ?? 0;

/** Whether the viewer was drawn in this race, with or without a seat by now. @param {Tournament} t @param {Race} race */
export const isDrawn = (t, race) =>
  Boolean(fixtureOf(t, race.id)?.race.players.includes(viewerOf(t) ?? ""));

/** What a racer loses by not being ready, to follow "you". @param {Tournament} t @param {Race} race */
export function costOfMissing(t, race) {
  if (t.format === "knockout") return "forfeit the match";
  return t.rounds[roundOf(race) - 1]?.final ? "come last in the final" : "score nothing this round";
}

/** For somebody who was drawn in a race that is on without them, or else "". @param {Tournament} t @param {Race} race */
export function whyUnseated(t, race) {
  if (!isDrawn(t, race) || race.seats.some(({ player }) => player === viewerOf(t))) return "";
  const status = t.you?.standing.status;
  if (status === "removed") return "The organiser has removed you. You can still watch.";
  const cost = costOfMissing(t, race);
  if (status === "withdrawn") return `You have withdrawn, so you ${cost}.`;
  return `You ${cost}.${hasRoundForAll(t) ? " Stay for the next." : ""}`;
}

/** For a race that has finished. @param {Tournament} t @param {Race} race */
export function worthOf(t, race) {
  const fixture = fixtureOf(t, race.id);
  if (fixture?.race.status === "void") return whyVoid(t, race);
  if (!fixture || fixture.race.status === "open") return "";
  if (fixture.match) {
    const score = matchScore(t, race.id, namesIn(t));
    const verdict = fixture.later.length ? "" : verdictOn(t, fixture.match);
    return [score && `${score}.`, verdict].filter(Boolean).join(" ");
  }
  if (!t.you || !isDrawn(t, race)) return "";
  const { place, points, rounds } = t.you.standing;
  if (t.rounds[roundOf(race) - 1]?.final) return "";
  const earned = rounds[roundOf(race) - 1] ?? null;
  const gain = earned
    ? `This race earned you ${inPoints(earned)} in the table.`
    : `You get no points for this round${earned === 0 ? ", as you made no move" : ""}.`;
  if (isOver(t)) return gain;
  return `${gain} You are ${ordinal(place)} of ${t.rows}, on ${pointsText(points)}.`;
}

/** For a race that was cancelled. @param {Tournament} t @param {Race} race */
export function causeOf(t, race) {
  const fixture = fixtureOf(t, race.id);
  if (race.cancelled_by_host || fixture?.race.status === "void") return whyVoid(t, race);
  if (fixture?.later.length) return "The server was down during its lobby, so it is played again.";
  if (t.format === "points") return "Nobody was ready in time, so nobody scores in it.";
  if (!fixture?.match) return "A player did not turn up.";
  return `${whoFailed(t, race, fixture.race.players)} ${verdictOn(t, fixture.match)}`.trim();
}

/** It is "" while the viewer has a race, since the call to that race says it. @param {Tournament} t @param {Viewer} viewer */
export function whatFollows(t, viewer) {
  if (!t.you) return progress(t, viewer);
  return t.you.race ? "" : nextStep(t, viewer).text;
}

/** @param {Tournament} t @param {Race} race */
function whyVoid(t, race) {
  const round = roundOf(race);
  if (isOver(t) && t.round < round) {
    return "The tournament was ended without this round, so this race counts for nothing.";
  }
  return `The organiser voided ${roundName(t, round)}, so this race counts for nothing.`;
}

/** A match is cancelled as soon as one side leaves, so the other was not late. @param {Tournament} t @param {Race} race @param {string[]} players */
function whoFailed(t, { seats }, players) {
  const left = players.filter((player) => !seats.some((seat) => seat.player === player));
  const late = seats.filter(({ ready }) => !ready).map(({ player }) => player);
  const [who, other] = left.length ? left : late;
  if (other) return "Neither player was ready in time.";
  const own = who === viewerOf(t);
  const name = own ? "You" : namesIn(t).text(who);
  const row = own ? t.you?.standing : t.standings.find(({ player }) => player === who);
  if (row?.status === "removed")
    return `${name} ${own ? "were" : "was"} removed from the tournament.`;
  if (left.length) return `${name} left before the start.`;
  return own ? "You were not ready in time." : `${name} did not turn up in time.`;
}

/** @param {Tournament} t @param {Match} match */
function verdictOn(t, { winner, decided_by }) {
  if (!winner || !decided_by) return "";
  const who = winner === viewerOf(t) ? "You win" : `${namesIn(t).text(winner)} wins`;
  return `${who} the match${HOW_DECIDED[decided_by]}.`;
}
