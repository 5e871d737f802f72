/** Keeps the race current, as this viewer may see it. Pure: what changes is a new object. */

import { parseMove } from "../rules/moves.js";
import { STOCK } from "../rules/piles.js";
import { apply, reveals } from "../rules/playing.js";
import { tableOf } from "../rules/table.js";

/** @import { Move } from "../rules/moves.js" */
/** @import { Game } from "../rules/piles.js" */
/** @import { Table } from "../rules/table.js" */
/** @import { Moved, Race, Seat, ServerMessage, Settings } from "./messages.js" */

const NEW_SEAT = /** @type {const} */ ({
  ready: false,
  ready_at: null,
  status: "waiting",
  home: 0,
  score: 0,
  moves: 0,
  hinted: false,
  time_ms: null,
  board: null,
  redeals: null,
  undoable: null,
  place: 1,
  away: false,
  lag_ms: 0,
  round_trip_ms: null,
});

/**
 * @param {Race} race @param {ServerMessage} message
 * @param {{game: Game, you: number | null}} viewer
 * @returns {Race}
 */
export function evolve(race, message, viewer) {
  const next = applyMessage(race, message, viewer);
  const places = "places" in message && message.places;
  if (!places) return next;
  return withSeats(next, ({ seat, place }) => ({ place: places[seat] ?? place }));
}

/** @type {typeof evolve} */
function applyMessage(race, message, { game, you }) {
  switch (message.type) {
    case "joined": {
      const { seat, player, name, bot, level } = message;
      const seats = [...without(race, [seat]), { ...NEW_SEAT, seat, player, name, bot, level }];
      return { ...race, seats: seats.sort((a, b) => a.seat - b.seat) };
    }
    case "renamed": {
      const { player, name } = message;
      /** @template {{player: string}} Named @param {Named} entry */
      const rename = (entry) => (entry.player === player ? { ...entry, name } : entry);
      return {
        ...race,
        seats: race.seats.map(rename),
        standings: race.standings?.map(rename) ?? null,
        host: race.host && rename(race.host),
        lobby: {
          ...race.lobby,
          reservations: race.lobby.reservations.map(rename),
          removed: race.lobby.removed.map(rename),
        },
      };
    }
    case "left":
      return { ...race, seats: without(race, [message.seat]) };
    case "readied":
      return withSeat(race, message.seat, () => ({ ready: true, ready_at: message.ready_at }));
    case "lobby": {
      const { lobby, seats, start_by } = message;
      return { ...race, lobby, start_by, settings: { ...race.settings, seats } };
    }
    case "host":
      return { ...race, host: message.host };
    case "countdown": {
      const { starts_at, ends_at, dropped } = message;
      return { ...race, status: "countdown", starts_at, ends_at, seats: without(race, dropped) };
    }
    case "started": {
      const { starts_at, ends_at, board, home, score, redeals } = message;
      /** @type {Seat[]} */
      const seats = race.seats.map((seat) => {
        const visible = board && (you === null || you === seat.seat);
        const table = visible ? { board, redeals, undoable: 0 } : {};
        return { ...seat, status: "racing", home, score, ...table };
      });
      return { ...race, status: "racing", starts_at, ends_at, seats };
    }
    case "moved":
      return withSeat(race, message.seat, (seat) => moved(game, race.settings, seat, message));
    case "undone": {
      const { seat, n, board, home, score, redeals, undoable } = message;
      return withSeat(race, seat, () => ({ moves: n, board, home, score, redeals, undoable }));
    }
    case "progress": {
      const { seat, home, score, moves } = message;
      return withSeat(race, seat, () => ({ home, score, moves }));
    }
    case "seat_ended": {
      const { seat, n, status, home, score, time_ms, ends_at, board } = message;
      const ended = { moves: n, status, home, score, time_ms, board };
      return { ...withSeat(race, seat, () => ended), ends_at };
    }
    case "credited":
      return withSeat(race, message.seat, () => ({ lag_ms: message.lag_ms }));
    case "hinted":
      return withSeat(race, message.seat, () => ({ hinted: true }));
    case "interrupted":
      return { ...race, interrupted: true, rated: false, outage_ms: message.outage_ms };
    case "finished": {
      const { standings, reveal, final_tally } = message;
      const series = { ...race.series, winner: message.series_winner };
      return { ...race, status: "finished", standings, reveal, final_tally, series };
    }
    case "cancelled": {
      const { seat, by_host, by_moderator } = message;
      const by = { cancelled_by_host: by_host, cancelled_by_moderator: by_moderator };
      return { ...race, status: "cancelled", cancelled_by: seat, ...by };
    }
    case "away":
      return withSeats(race, ({ seat }) => ({ away: message.seats.includes(seat) }));
    case "round_trips":
      return withSeats(race, ({ seat }) => ({ round_trip_ms: message.seats[seat] ?? null }));
    case "watching":
      return { ...race, watching: message.count };
    case "rematch":
      return { ...race, rematch: message.race };
    default:
      return race;
  }
}

/**
 * How many moves can be undone after `move`.
 * @param {Settings["undo"]} undo @param {number} undoable @param {Table} table @param {Move} move
 */
export const undoableAfter = (undo, undoable, table, move) =>
  undo === "off" || (undo === "safe" && (move.source === STOCK || reveals(table, move)))
    ? 0
    : undoable + 1;

/** @type {(game: Game, settings: Settings, seat: Seat, message: Moved) => Partial<Seat>} */
function moved(game, settings, seat, { n, move: text, revealed, home, score }) {
  if (!seat.board) return { moves: n, home, score };
  const before = tableOf(game, seat.board, seat.redeals ?? 0);
  const move = parseMove(text);
  const { piles: board, redeals } = apply(before, move, revealed);
  const undoable = undoableAfter(settings.undo, seat.undoable ?? 0, before, move);
  return { moves: n, home, score, board, redeals, undoable };
}

/** @type {(race: Race, number: number, change: (seat: Seat) => Partial<Seat>) => Race} */
const withSeat = (race, number, change) => ({
  ...race,
  seats: race.seats.map((seat) => (seat.seat === number ? { ...seat, ...change(seat) } : seat)),
});

/** @type {(race: Race, change: (seat: Seat) => Partial<Seat>) => Race} */
const withSeats = (race, change) => ({
  ...race,
  seats: race.seats.map((seat) => ({ ...seat, ...change(seat) })),
});

/** @type {(race: Race, numbers: number[]) => Seat[]} */
const without = (race, numbers) => race.seats.filter(({ seat }) => !numbers.includes(seat));
