/** What cannot be played while the server is not answering, in words. */

import { HIDDEN } from "../../rules/cards.js";
import { STOCK, WASTE } from "../../rules/piles.js";

/** @import { Command, Position } from "../../net/prediction.js" */

export const END_WAITS = "No connection. Your run ends as soon as it is back.";
const UNDO_WAITS = "No connection. Your undo shows as soon as it is back.";
const NO_UNDO = "No connection. That move can be undone once it is back.";
const NO_DRAW = "No connection. You can draw again once the last card has shown.";

/** Null if the command can be played ahead. @param {Position} position @param {Command} command */
export function whyNotOffline({ table, before, blind, ended }, command) {
  if (ended) return END_WAITS;
  if (blind) return UNDO_WAITS;
  // Only the server knows a position from before this page was loaded.
  if (command.type === "undo") return before ? null : NO_UNDO;
  const draws = command.type === "move" && command.move.source === STOCK;
  return draws && table.piles[WASTE].at(-1) === HIDDEN ? NO_DRAW : null;
}
