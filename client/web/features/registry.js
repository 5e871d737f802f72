/** Lists the features. Screens reach a feature only through the hooks here. */

import { daily } from "./daily.js";
import { friendly } from "./friendly.js";
import { ghosts } from "./ghosts/index.js";
import { hosts } from "./hosts.js";
import { practice } from "./practice/index.js";
import { quickMatches } from "./quick-match/index.js";
import { ratings } from "./ratings.js";
import { tournaments } from "./tournaments/index.js";

/** @import { RaceType, Result } from "../components/hooks.js" */
/** @import { RaceReport } from "../components/report.js" */
/** @import { Actions } from "../lib/feedback.js" */
/** @import { Race } from "../net/messages.js" */
/** @import { LoadedSession } from "../net/session.js" */

/** In the order in which their parts appear on a result. */
const FEATURES = [hosts, tournaments, friendly, practice, ratings, daily, ghosts, quickMatches];

/** @type {Record<string, RaceType>} */
const RACE_TYPES = Object.assign({}, ...FEATURES.map(({ raceTypes }) => raceTypes));

/** @type {Actions} */
export const FEATURE_ACTIONS = Object.assign({}, ...FEATURES.map(({ actions }) => actions));

/**
 * A policy that this page does not know is shown as a friendly race's.
 * @param {{policy: {follows: string}}} race
 */
export const raceType = ({ policy }) => RACE_TYPES[policy.follows] ?? RACE_TYPES.rematch;

/** @param {Race} race @param {number | null} you */
export const nextRaceButtons = (race, you) => FEATURES.map((each) => each.nextRace?.(race, you));

/** @param {Race} race @param {number | null} you */
export const menuButtons = (race, you) => FEATURES.map((each) => each.menuButton?.(race, you));

/** @param {LoadedSession} session */
export function accompany(session) {
  for (const each of FEATURES) each.accompany?.(session);
}

/** @param {Result} result */
export const resultSections = (result) =>
  [raceType(result.session.race), ...FEATURES].flatMap((each) => each.resultSections?.(result));

/** @param {Race} race @param {RaceReport | null} report */
export const verdictOf = (race, report) => report && raceType(race).verdict?.(report);

/** "Daily deal", "Rematch". @param {Race} race */
export const raceTitle = (race) => raceType(race).title?.(race) ?? race.policy.title;

/** The same for a screen's heading. @param {LoadedSession} session @param {AbortSignal} signal */
export const raceEyebrow = (session, signal) =>
  raceType(session.race).eyebrow?.(session, signal) ?? raceTitle(session.race);
