/**
 * A seat's table ahead of the server: the confirmed position, and the commands still on their way.
 * Whatever the server says replaces the first, and what is left of the second is played on top.
 */

import { HIDDEN } from "../rules/cards.js";
import { isLegal } from "../rules/legality.js";
import { moveText, parseMove } from "../rules/moves.js";
import { apply, canFinish, wonTable } from "../rules/playing.js";
import { isWon, score, tableOf, UNDO_COST } from "../rules/table.js";
import { undoableAfter } from "./view.js";

/** @import { Move } from "../rules/moves.js" */
/** @import { Game } from "../rules/piles.js" */
/** @import { Table } from "../rules/table.js" */
/** @import { Moved, Seat, Settings, Undone } from "./messages.js" */

/**
 * @typedef {{type: "move", move: Move, automatic?: boolean}
 *   | {type: "undo" | "finish" | "stop"}} Command
 *
 * @typedef {object} Position
 * @property {Table} table
 * @property {number} score
 * @property {number} undoable
 * @property {Position | null} before Null where this page did not see the earlier position.
 * @property {boolean} [automatic] Autoplay made the move that led here.
 * @property {boolean} [blind] An undo is on its way whose outcome only the server knows.
 * @property {boolean} [ended]
 *
 * @typedef {{seat: Seat, commands: Command[]}} Unconfirmed Commands, and the seat before them.
 *
 * @typedef {object} Dropped Commands that no longer follow from the server's position.
 * @property {Command[]} commands
 * @property {boolean} certain False where another tab may have sent them.
 */

export class Prediction {
  /** @type {Command[]} Sent or to be sent, numbered on from the seat's `moves`. */
  #pending;
  #game;
  #undo;
  #seat;
  #confirmed;

  /** @param {Game} game @param {Settings["undo"]} undo @param {Unconfirmed} unconfirmed */
  constructor(game, undo, { seat, commands }) {
    this.#game = game;
    this.#undo = undo;
    this.#seat = seat;
    this.#pending = commands;
    this.#confirmed = this.#positionOf(seat, null);
    /** The position that the player sees. */
    this.position = this.#play(commands);
  }

  /** All that it takes to make this prediction again. @returns {Unconfirmed} */
  get unconfirmed() {
    return { seat: this.#seat, commands: this.#pending };
  }

  /** The unacknowledged commands, as messages. */
  get unacknowledged() {
    return this.#pending.map((command, index) => ({
      type: command.type,
      n: this.#seat.moves + 1 + index,
      ...(command.type === "move" && { move: moveText(command.move) }),
    }));
  }

  /** Play a command ahead, or say false if the server would refuse it. @param {Command} command */
  add(command) {
    if (!allows(this.position, command)) return false;
    this.#pending.push(command);
    this.position = this.#after(this.position, command);
    return true;
  }

  /**
   * The seat has moved, from here or from another tab.
   * @param {Moved | Undone} message @param {Seat} seat @returns {Dropped}
   */
  confirm(message, seat) {
    const pending = this.#pending;
    const [ours] = pending;
    const asPredicted =
      message.type === "moved"
        ? ours?.type === "move" && moveText(ours.move) === message.move
        : ours?.type === "undo";
    this.#pending = asPredicted ? pending.slice(1) : [];
    const played = message.type === "moved" && { type: "move", move: parseMove(message.move) };
    const command = /** @type {Command} */ (asPredicted ? ours : played || { type: "undo" });
    this.#settle(seat, this.#after(this.#confirmed, command));
    return { commands: asPredicted ? [] : pending, certain: true };
  }

  /**
   * Start again from a snapshot, keeping the commands that still follow from it.
   * @param {Seat} seat @returns {Dropped}
   */
  restore(seat) {
    const landed = seat.moves - this.#seat.moves;
    const pending = this.#pending;
    const expected = this.#play(pending.slice(0, landed));
    const asPredicted = landed >= 0 && landed <= pending.length && agrees(expected, seat);
    const rest = asPredicted ? pending.slice(landed) : pending;
    const goesOn = asPredicted && seat.status === "racing";
    this.#pending = goesOn ? rest : [];
    // The positions in between were never confirmed, so an undo cannot go back to them.
    this.#settle(seat, asPredicted && landed === 0 ? expected : null);
    return { commands: goesOn ? [] : rest, certain: asPredicted || landed === 0 || landed === 1 };
  }

  /** @returns {Command[]} Those that are taken back. */
  rollBack() {
    this.position = this.#confirmed;
    return this.#pending.splice(0);
  }

  /** @param {Seat} seat @param {Position | null} expected */
  #settle(seat, expected) {
    this.#confirmed = this.#positionOf(seat, expected);
    this.#seat = seat;
    this.position = this.#play(this.#pending);
  }

  /** @param {Seat} seat @param {Position | null} expected @returns {Position} */
  #positionOf(seat, expected) {
    return {
      table: tableOf(this.#game, seat.board ?? {}, seat.redeals ?? 0),
      score: seat.score,
      undoable: seat.undoable ?? 0,
      before: expected?.before ?? null,
      automatic: expected?.automatic,
      ended: seat.status !== "racing",
    };
  }

  /** @param {Command[]} commands */
  #play(commands) {
    return commands.reduce((position, command) => this.#after(position, command), this.#confirmed);
  }

  /** @param {Position} position @param {Command} command @returns {Position} */
  #after(position, command) {
    const { table, before } = position;
    /** @param {Table} next */
    const at = (next) => ({ table: next, score: position.score + score(next) - score(table) });
    switch (command.type) {
      case "move": {
        if (position.blind) return position;
        const { move, automatic } = command;
        const undoable = undoableAfter(this.#undo, position.undoable, table, move);
        return { ...at(apply(table, move)), undoable, before: position, automatic };
      }
      case "undo": {
        const earlier = before ? { ...before, ...at(before.table) } : { ...position, blind: true };
        return { ...earlier, score: earlier.score - UNDO_COST, undoable: position.undoable - 1 };
      }
      case "finish":
        return { ...position, ...at(wonTable(table)), ended: true };
      case "stop":
        return { ...position, ended: true };
    }
  }
}

/** @param {Position} position @param {Command} command */
export function allows({ table, undoable, blind, ended }, command) {
  if (ended || isWon(table)) return false;
  switch (command.type) {
    case "move":
      return !blind && isLegal(table, command.move);
    case "undo":
      return undoable > 0;
    case "finish":
      return !blind && canFinish(table);
    case "stop":
      return true;
  }
}

/** Whether a seat is at the predicted position, with its unknown cards named.
 * @param {Position} position @param {Seat} seat */
const agrees = ({ table, blind }, { board }) =>
  blind ||
  Object.entries(table.piles).every(
    ([name, pile]) =>
      pile.length === board?.[name].length &&
      pile.every((card, index) => card === HIDDEN || card === board[name][index]),
  );
