/**
 * A seat's table ahead of the server: the confirmed position, and the commands still on their way.
 * Whatever the server says replaces the first, and what is left of the second is played on top.
 */

import { HIDDEN } from "../rules/cards.js";
import { isLegal } from "../rules/legality.js";
import { moveText, parseMove } from "../rules/moves.js";
import { apply, canFinish, wonBoard } from "../rules/playing.js";
import { isWon, score, tableOf, UNDO_COST } from "../rules/table.js";
import { undoableAfter } from "./view.js";

/** @import { Move } from "../rules/moves.js" */
/** @import { Board, Game, Table } from "../rules/table.js" */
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
 */

export class Prediction {
  /** @type {Command[]} Sent or to be sent, numbered on from `#nextN`. */
  #pending = [];
  #game;
  #undo;
  #confirmed;
  #nextN;

  /** @param {Game} game @param {Settings["undo"]} undo @param {Seat} seat */
  constructor(game, undo, seat) {
    this.#game = game;
    this.#undo = undo;
    this.#confirmed = this.#positionOf(seat, null);
    this.#nextN = seat.moves + 1;
    /** The position that the player sees. */
    this.position = this.#confirmed;
  }

  /** The unacknowledged commands, as messages. */
  get unacknowledged() {
    return this.#pending.map((command, index) => ({
      type: command.type,
      n: this.#nextN + index,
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

  /** The seat has moved, from here or from another tab. @param {Moved | Undone} message @param {Seat} seat */
  confirm(message, seat) {
    const [ours] = this.#pending;
    const asPredicted =
      message.type === "moved"
        ? ours?.type === "move" && moveText(ours.move) === message.move
        : ours?.type === "undo";
    this.#pending = asPredicted ? this.#pending.slice(1) : [];
    const played = message.type === "moved" && { type: "move", move: parseMove(message.move) };
    const command = /** @type {Command} */ (asPredicted ? ours : played || { type: "undo" });
    this.#settle(seat, this.#after(this.#confirmed, command));
  }

  /** Start again from a snapshot, keeping the commands that still follow from it. @param {Seat} seat */
  restore(seat) {
    const landed = seat.moves + 1 - this.#nextN;
    const expected = this.#play(this.#pending.slice(0, landed));
    const asPredicted =
      landed >= 0 && landed <= this.#pending.length && agrees(expected.table.piles, seat.board);
    this.#pending = asPredicted ? this.#pending.slice(landed) : [];
    // The positions in between were never confirmed, so an undo cannot go back to them.
    this.#settle(seat, asPredicted && landed === 0 ? expected : null);
  }

  rollBack() {
    this.#pending = [];
    this.position = this.#confirmed;
  }

  /** @param {Seat} seat @param {Position | null} expected */
  #settle(seat, expected) {
    this.#confirmed = this.#positionOf(seat, expected);
    this.#nextN = seat.moves + 1;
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
        return { ...position, ...at({ ...table, piles: wonBoard(table.piles) }), ended: true };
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

/** Whether a board is the predicted one, with its unknown cards named.
 * @param {Board} predicted @param {Board | null} board */
const agrees = (predicted, board) =>
  Object.entries(predicted).every(
    ([name, pile]) =>
      pile.length === board?.[name].length &&
      pile.every((card, index) => card === HIDDEN || card === board[name][index]),
  );
