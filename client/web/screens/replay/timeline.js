/** Every position of a finished race, worked out once so that a seek only looks one up. Pure. */

import { deal, play } from "../../rules/dealing.js";
import { parseMove } from "../../rules/moves.js";
import { wonTable } from "../../rules/playing.js";
import { cardsHome, isWon, score, UNDO_COST } from "../../rules/table.js";

/** @import { Racer } from "../../components/racers.js" */
/** @import { SeatStatus, Standing } from "../../net/messages.js" */
/** @import { Known } from "../../rules/dealing.js" */
/** @import { Game } from "../../rules/piles.js" */

/**
 * @typedef {{race: string, players?: Record<string, string>, events: any[]}} RaceRecord
 *
 * @typedef {{at: number, seq: number}} Moment
 *   Milliseconds since the start, less the racer's credits for lag, as in the result.
 *   `seq` tells apart the commands of one millisecond.
 * @typedef {Moment & {type: string, move?: string}} Command
 * @typedef {Command & Known & {points: number, score: number}} Frame
 *   A seat after a command. `points` is its score without the bonus for a win.
 * @typedef {{seat: number, name: string, bot: boolean, frames: Frame[], status: SeatStatus, time_ms: number | null,
 *   merits: number[], hurried?: boolean, noWin?: boolean}} Run
 *   `frames[k]` and `merits[k]` follow the first k commands. A lower merit is ahead.
 * @typedef {{seats: Record<number, number[]>}} Merits As the server gives them.
 * @typedef {{game: Game, runs: Run[], duration: number, outages: number[][]}} Timeline
 *   The runs are in the order of the result. An outage is its start and its end, by the winner's time.
 */

const COMMANDS = new Set(["moved", "undone", "sent_home", "stopped"]);
const LINE_STEP_MS = 800;

/** @param {Game} game @param {RaceRecord} record A valid one. @param {Merits} merits @returns {Timeline} */
export function timelineOf(game, { events, players = {} }, merits) {
  const [created, { deck, opening }] = events;
  // A record from before policies has only its kind.
  const noWin = opening.length > 0 || (created.policy?.leaderboard ?? created.kind) === "ghost";
  const { starts_at } = events.find(({ type }) => type === "countdown");
  /** @type {Omit<Standing, "name">[]} */
  const standings = events[events.length - 1].standings;
  const start = opening.map(parseMove).reduce(play, deal(game, deck));

  /** @type {Map<number, Command[]>} */
  const commands = new Map(standings.map(({ seat }) => [seat, []]));
  /** @type {Record<number, number>} */
  const credited = {};
  for (const { type, seat, seq, at, move, lag_ms = 0 } of events) {
    if (!COMMANDS.has(type)) continue;
    credited[seat] = (credited[seat] ?? 0) + lag_ms;
    const net = at - starts_at - credited[seat];
    commands.get(seat)?.push({ type, seq, at: net, move: type === "moved" ? move : undefined });
  }
  /** @type {number[][]} */
  const spans = events.find(({ type }) => type === "interrupted")?.outages ?? [];
  const credits = events.filter(({ seat, lag_ms }) => lag_ms && seat === standings[0].seat);
  const outages = spans.map((span) => {
    const lag = credits.reduce((sum, { at, lag_ms }) => sum + (at <= span[0] ? lag_ms : 0), 0);
    return span.map((at) => at - starts_at - lag);
  });
  /** @param {number} at */
  const bonus = (at) => Math.floor((created.settings.time_limit_s * 1000 - at) / 1000);
  const joins = new Map(events.filter(({ type }) => type === "joined").map((e) => [e.seat, e]));
  const runs = standings.map(({ seat, player, status, time_ms }) => {
    const name = (Object.hasOwn(players, player) && players[player]) || `Seat ${seat + 1}`;
    const frames = framesOf(start, commands.get(seat) ?? [], bonus);
    const { bot } = joins.get(seat);
    return { seat, name, bot, status, time_ms, frames, merits: merits.seats[seat], noWin };
  });
  const duration = Math.max(1, ...standings.map(({ time_ms }) => time_ms));
  return { game, runs, duration, outages };
}

/**
 * The solver's moves from a position, as a race of one.
 * @param {Game} game @param {number} seat @param {Known} start @param {string[]} line
 * @returns {Timeline}
 */
export function lineOf(game, seat, start, line) {
  const commands = line.map((move, index) => {
    return { type: "moved", seq: index + 1, at: (index + 1) * LINE_STEP_MS, move };
  });
  const frames = framesOf(start, commands, () => 0);
  const run = { seat, name: "The solver", bot: false, frames, merits: frames.map(() => 0) };
  const duration = Math.max(1, line.length * LINE_STEP_MS);
  return { game, runs: [{ ...run, status: "won", time_ms: null }], duration, outages: [] };
}

/** How many of a run's commands have been made by a moment. @param {Run} run @param {Moment} moment */
export function movesBy({ frames }, { at, seq }) {
  let [made, notMade] = [0, frames.length];
  while (notMade - made > 1) {
    const middle = (made + notMade) >> 1;
    const frame = frames[middle];
    if (frame.at < at || (frame.at === at && frame.seq <= seq)) made = middle;
    else notMade = middle;
  }
  return made;
}

/** Every racer at a moment, in the order of `runs`. @param {Run[]} runs @param {Moment} moment */
export function racersAt(runs, moment) {
  const moves = runs.map((run) => movesBy(run, moment));
  const merits = runs.map((run, index) => run.merits[moves[index]]);
  return runs.map((run, index) => {
    const ahead = merits.filter((merit) => merit < merits[index]).length;
    return racerAt(run, moment, moves[index], ahead + 1);
  });
}

/** @param {Run} run @param {Moment} moment @param {number} moves @param {number} place @returns {Racer} */
function racerAt(run, moment, moves, place) {
  const { table, score, move = null } = run.frames[moves];
  const lastMove = moves === run.frames.length - 1;
  const ended = lastMove && moment.at >= (run.time_ms ?? 0);
  return {
    ...run,
    status: ended ? run.status : "racing",
    time_ms: ended ? run.time_ms : null,
    home: cardsHome(table),
    board: table.piles,
    mark: move,
    moves,
    score,
    place,
  };
}

/** @param {Known} start @param {Command[]} commands @param {(at: number) => number} bonus */
function framesOf(start, commands, bonus) {
  const points = score(start.table);
  const { table, dealt } = start;
  /** @type {Frame[]} */
  const frames = [{ type: "started", at: 0, seq: 0, table, dealt, points, score: points }];
  /** @type {Known[]} */
  const undoStack = [];
  let undos = 0;
  for (const { type, at, seq, move } of commands) {
    const before = frames[frames.length - 1];
    /** @type {Known} */
    let after = before;
    if (move) {
      undoStack.push(before);
      after = play(before, parseMove(move));
    } else if (type === "undone") {
      after = undoStack.pop() ?? before;
      undos += 1;
    } else if (type === "sent_home") {
      after = { dealt, table: wonTable(before.table) };
    }
    const points = score(after.table) - UNDO_COST * undos;
    const total = points + (isWon(after.table) ? bonus(at) : 0);
    const known = { table: after.table, dealt: after.dealt };
    frames.push({ type, at, seq, move, ...known, points, score: total });
  }
  return frames;
}
