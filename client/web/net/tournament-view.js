/** A tournament's types, and what each message of its socket changes. `docs/protocol.md` has more. */

/** @import { ChatLine, ChatRules, Settings } from "./messages.js" */

/**
 * @typedef {{player: string, name: string}} NamedPlayer
 * @typedef {Omit<Settings, "seats">} RoundSettings
 *
 * @typedef {{
 *   round: number, status: "planned" | "running" | "ended", final: boolean,
 *   settings: RoundSettings, known_deal: boolean, seed: string | null, number: number | null,
 * }} Round
 *
 * @typedef {{
 *   id: string, round: number, group: number, players: string[],
 *   status: "open" | "finished" | "cancelled" | "void", winners: string[],
 * }} TournamentRace
 *
 * @typedef {{
 *   round: number, group: number, players: NamedPlayer[], wins: number[], winner: string | null,
 *   decided_by: "bye" | "wins" | "forfeit" | "score" | "seed" | null,
 * }} Match
 *
 * @typedef {{
 *   place: number, player: string, name: string, bot: boolean,
 *   status: "in" | "withdrawn" | "absent" | "removed", points: number, solved: number,
 *   score: number, rounds: (number | null)[], seed: number | null, out: boolean,
 *   final_place: number | null,
 * }} Row
 *
 * @typedef {{standing: Row, race: string | null, in_round: boolean}} Entry
 *
 * @typedef {{
 *   id: string, url: string, name: string, format: "points" | "knockout",
 *   status: "waiting" | "running" | "finished" | "cancelled", round: number, rounds: Round[],
 *   organiser: NamedPlayer, created_at: number, starts_at: number | null,
 *   next_round_at: number | null, paused: boolean, dealing: boolean, ended_early: boolean,
 *   final: number | null, best_of: number, break_s: number, ready_s: number, listed: boolean,
 *   commitment: string, entrants: number, rows: number,
 * }} Summary
 *
 * @typedef {Summary & {
 *   races: TournamentRace[], standings: Row[], matches: Match[], you: Entry | null,
 * }} Tournament
 *
 * @typedef {{type: "update", summary?: Summary, standings?: Row[], order?: string[],
 *   races?: TournamentRace[], matches?: Match[]}} Update
 * @typedef {{type: "snapshot", now: number, tournament: Tournament, chat: ChatLine[],
 *   chat_rules: ChatRules} | Update | {type: "you", you: Entry | null}} TournamentMessage
 */

/** How many of the latest a socket carries. It says nothing more of older ones. */
export const STREAMED = { races: 128, matches: 127 };

/**
 * The tournament after a message. A part that has not changed stays the same object.
 * @param {Tournament | null} tournament @param {TournamentMessage} message
 * @returns {Tournament | null}
 */
export function evolve(tournament, message) {
  if (message.type === "snapshot") return message.tournament;
  if (tournament && message.type === "you") return { ...tournament, you: message.you };
  return tournament && message.type === "update" ? updated(tournament, message) : tournament;
}

/** @param {Tournament} old @param {Update} update @returns {Tournament} */
function updated(old, { summary, standings, order, races, matches }) {
  return {
    ...old,
    ...summary,
    standings: standings || order ? reordered(old.standings, standings, order) : old.standings,
    races: races ? merged(old.races, races, raceKey).slice(-STREAMED.races) : old.races,
    matches: matches
      ? merged(old.matches, matches, matchKey).slice(-STREAMED.matches)
      : old.matches,
  };
}

/** @param {Row[]} old @param {Row[]} [changed] @param {string[]} [order] */
function reordered(old, changed = [], order = old.map(({ player }) => player)) {
  const rows = new Map([...old, ...changed].map((row) => [row.player, row]));
  return order.flatMap((player) => rows.get(player) ?? []);
}

/** @param {TournamentRace} race */
export const raceKey = ({ id }) => id;

/** @param {{round: number, group: number}} match */
export const matchKey = ({ round, group }) => `${round}:${group}`;

/**
 * Each of `changed` takes the place of the one with its key, or else goes last.
 * @template Item @param {Item[]} old @param {Item[]} changed @param {(item: Item) => string} keyOf
 */
export const merged = (old, changed, keyOf) => [
  ...new Map([...old, ...changed].map((item) => [keyOf(item), item])).values(),
];
