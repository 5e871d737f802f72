/** Where a race stands in its tournament. Pure. */

import { roundTitle } from "./words.js";

/** @import { Tournament } from "../../net/tournament-view.js" */
/** @import { Names } from "./names.js" */

/**
 * The race, the other races of its heat or match, and that match. Null if the socket has yet to
 * tell of the race, or no longer does.
 * @param {Tournament} t @param {string} id
 */
export function fixtureOf(t, id) {
  const race = t.races.find((each) => each.id === id);
  if (!race) return null;
  const alike = (/** @type {{round: number, group: number}} */ { round, group }) =>
    race.status !== "void" && round === race.round && group === race.group;
  const all = t.races.filter((each) => alike(each) && each.status !== "void");
  const index = all.indexOf(race);
  return {
    race,
    earlier: all.slice(0, index),
    later: all.slice(index + 1),
    match: t.matches.find(alike),
  };
}

/** "Round 2 of 3", "Round 1 of 3, heat 2", "Final, race 2 of 5". @param {Tournament} t @param {string} id @param {number} round */
export function stageOf(t, id, round) {
  const [title, fixture] = [roundTitle(t, round), fixtureOf(t, id)];
  if (t.format === "knockout") {
    const played = fixture?.earlier.filter(({ status }) => status === "finished").length ?? 0;
    return fixture?.match && t.best_of > 1 ? `${title}, race ${played + 1} of ${t.best_of}` : title;
  }
  const scoring = t.rounds.filter(({ final }) => !final).length;
  const heats = t.races.some((each) => each.round === round && each.group > 0);
  const heat = fixture && heats ? `, heat ${fixture.race.group + 1}` : "";
  return round > scoring ? title : `${title} of ${scoring}${heat}`;
}

/** "Ann 1–0 Bob", up to and with this race, or "" unless it is one of several. @param {Tournament} t @param {string} id @param {Names} names */
export function matchScore(t, id, names) {
  const fixture = fixtureOf(t, id);
  if (!fixture?.match || t.best_of === 1) return "";
  const { race, earlier } = fixture;
  const won = [...earlier, race].flatMap(({ winners }) => (winners.length === 1 ? winners : []));
  const score = race.players.map((player) => won.filter((each) => each === player).length);
  return race.players.map(names.text).join(` ${score.join("–")} `);
}
