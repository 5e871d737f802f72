/** A race's place in its series, and the series' score. */

import { keepTrying, request } from "../lib/api.js";

/** @import { Race, Standing } from "../net/messages.js" */

/**
 * @typedef {{player: string, name: string, bot: boolean, seat: number, wins: number}} Contender
 *   `seat` is for telling namesakes apart. Whoever sat the race out has one past its last.
 * @typedef {{
 *   standings: {player: string, name: string, bot: boolean}[],
 *   races: {id: string, results: Standing[] | null}[],
 * }} SeriesReport
 */

/** Whether there is more to its series than this race. @param {Race} race */
export const inSeries = ({ series, settings, tally }) =>
  settings.seats > 1 &&
  (series.number > 1 || series.first_to !== null || Object.keys(tally).length > 0);

/** "Race 3 · first to 2". @param {Race} race */
export const placeInSeries = ({ series: { number, first_to } }) =>
  `Race ${number}${first_to ? ` · first to ${first_to}` : ""}`;

/**
 * The wins up to this race, most first. Only the series' report names those who sat it out.
 * @param {Race} race @param {SeriesReport | null} report @returns {Contender[]}
 */
export function contenders(race, report) {
  const tally = race.final_tally ?? race.tally;
  const upToHere = report?.races.slice(0, report.races.findIndex(({ id }) => id === race.id) + 1);
  const raced = new Set(upToHere?.flatMap(({ results }) => results ?? []).map((r) => r.player));
  for (const player of Object.keys(tally)) raced.add(player);
  for (const { player } of race.seats) raced.delete(player);
  const satOut = (report?.standings ?? [])
    .filter(({ player }) => raced.has(player))
    .map((each, index) => ({ ...each, seat: race.settings.seats + index }));
  return [...race.seats, ...satOut]
    .map(({ player, name, bot, seat }) => ({ player, name, bot, seat, wins: tally[player] ?? 0 }))
    .sort((a, b) => b.wins - a.wins);
}

/** Only a race with others before it needs one. @param {Race} race @param {AbortSignal} signal
 * @param {(report: SeriesReport) => void} show */
export function awaitSeries({ series, tally }, signal, show) {
  if (series.number === 1 && !Object.keys(tally).length) return;
  keepTrying(async () => {
    const report = await request("GET", `/series/${series.id}`);
    if (!signal.aborted) show(report);
  }, signal);
}
