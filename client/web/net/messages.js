/** The types of a race and of its socket's messages. `docs/protocol.md` gives their meanings. */

/** @import { Card } from "../rules/cards.js" */
/** @import { Board } from "../rules/table.js" */

/** @typedef {"waiting" | "countdown" | "racing" | "finished" | "cancelled"} RaceStatus */
/** @typedef {"waiting" | "racing" | "won" | "stopped" | "timed_out"} SeatStatus */

/**
 * @typedef {{
 *   game: string, seats: number, time_limit_s: number, countdown_s: number, after_win_s: number,
 *   undo: "off" | "safe" | "free", watch: "live" | "sealed", listed: boolean,
 *   deal: "fair" | "easy" | "hard" | "any",
 * }} Settings
 *
 * @typedef {{
 *   seat: number, player: string, name: string, bot: boolean, level: string | null,
 *   ready: boolean, ready_at: number | null, status: SeatStatus, home: number, score: number,
 *   moves: number, hinted: boolean, time_ms: number | null,
 *   board: Board | null, redeals: number | null, undoable: number | null,
 *   place: number, away: boolean, lag_ms: number, round_trip_ms: number | null,
 * }} Seat
 *
 * @typedef {{
 *   place: number, seat: number, player: string, name: string, status: SeatStatus,
 *   home: number, score: number, time_ms: number, lag_ms: number,
 * }} Standing
 *
 * @typedef {{
 *   title: string, seating: string, start: string, bots: boolean, hints: boolean, rated: boolean,
 *   follows: string,
 * }} Policy
 *
 * @typedef {{
 *   player: string, name: string, owner: string, warned: Record<number, number>, idled: number[],
 * }} Host
 *
 * @typedef {{
 *   seat: number, player: string, name: string, status: "held" | "declined" | "opened",
 * }} Reservation
 *
 * @typedef {{
 *   host_starts: boolean, locked: boolean, regulars: string[], reservations: Reservation[],
 *   reserved_until: number | null, removed: {player: string, name: string}[], left_out: string[],
 * }} Lobby
 *
 * @typedef {{
 *   id: string, number: number, first_to: number | null, previous: string | null,
 *   winner: string | null,
 * }} Series
 *
 * @typedef {{seed: string | null, salt: string, deck: Card[], number: number | null}} Reveal
 *
 * @typedef {{
 *   id: string, url: string, game: string,
 *   policy: Policy,
 *   status: RaceStatus, settings: Settings, creator: string | null, known_deal: boolean,
 *   rated: boolean, interrupted: boolean, commitment: string, created_at: number,
 *   start_by: number, starts_at: number | null, ends_at: number | null,
 *   embargo_until: number | null, seats: Seat[], standings: Standing[] | null,
 *   number: number | null, reveal: Reveal | null, watching: number, tally: Record<string, number>,
 *   rematch: string | null, source: {race: string, seat: number | null} | null,
 *   final_tally: Record<string, number> | null, cancelled_by: number | null, outage_ms: number,
 *   host: Host | null, lobby: Lobby, series: Series, cancelled_by_host: boolean,
 *   cancelled_by_moderator: boolean,
 *   tournament: {id: string, round: number} | null,
 * }} Race
 *
 * @typedef {{
 *   id: string, player: string, name: string, text: string, at: number, held?: boolean,
 *   entrant?: boolean,
 * }} ChatLine
 *
 * @typedef {{
 *   mode: "open" | "phrases" | "off", why: "site" | "host" | "embargo" | null, phrases: string[],
 *   characters: number, silenced: {player: string, name: string}[], hosts: string[],
 * }} ChatRules
 */

/**
 * @typedef {Record<number, number>} Places The new places of some seats.
 * @typedef {{type: "snapshot", now: number, you: number | null, next_n: number | null,
 *   race: Race, chat: ChatLine[], chat_rules: ChatRules}} Snapshot
 * @typedef {{type: "moved", seat: number, n: number, move: string, revealed: Card[],
 *   home: number, score: number, places?: Places}} Moved
 * @typedef {{type: "undone", seat: number, n: number, board: Board, home: number, score: number,
 *   redeals: number, undoable: number, places?: Places}} Undone
 * @typedef {{type: "rejected", n: number | null, code: string, reason: string, message: string,
 *   next_n: number | null, retry_after_ms: number | null}} Rejected
 * @typedef {{type: "refused", code: string, reason: string, message: string}} Refused
 *
 * @typedef {Snapshot | Moved | Undone | Rejected | Refused
 *   | {type: "joined", seat: number, player: string, name: string, bot: boolean,
 *      level: string | null}
 *   | {type: "renamed", player: string, name: string, imposed: boolean}
 *   | {type: "left", seat: number}
 *   | {type: "readied", seat: number, ready_at: number}
 *   | {type: "lobby", lobby: Lobby, seats: number, start_by: number}
 *   | {type: "host", host: Host}
 *   | {type: "countdown", starts_at: number, ends_at: number, dropped: number[]}
 *   | {type: "started", starts_at: number, ends_at: number, board: Board | null, home: number,
 *      score: number, redeals: number}
 *   | {type: "progress", seat: number, home: number, score: number, moves: number,
 *      places?: Places}
 *   | {type: "seat_ended", seat: number, n: number, status: SeatStatus, home: number,
 *      score: number, time_ms: number, ends_at: number, board: Board | null, places?: Places}
 *   | {type: "credited", seat: number, lag_ms: number}
 *   | {type: "hinted", seat: number}
 *   | {type: "interrupted", outage_ms: number}
 *   | {type: "finished", standings: Standing[], reveal: Reveal | null,
 *      final_tally: Record<string, number>, series_winner: string | null}
 *   | {type: "cancelled", reason: "expired" | "left", seat: number | null, by_host: boolean,
 *       by_moderator: boolean}
 *   | {type: "away", seats: number[]}
 *   | {type: "round_trips", seats: Record<number, number>}
 *   | {type: "watching", count: number}
 *   | {type: "rematch", race: string}
 *   | {type: "chat"} & ChatLine
 *   | {type: "chat_rules", rules: ChatRules}
 *   | {type: "chat_deleted", ids: string[]}
 *   | {type: "pong", t: number, now: number}
 * } ServerMessage
 */

export {};
