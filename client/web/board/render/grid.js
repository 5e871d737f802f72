/** How many boards a box can hold, and in how many columns. Pure. */

import { arrange, widestCard } from "./arrangement.js";

/** @import { Game } from "../../rules/piles.js" */

/** @typedef {{width: number, height: number}} Box */

/** What a tile's title and the gaps take from its board, in pixels. */
const CHROME = { width: 12, height: 48 };
/** The least width of a card: smaller if every board then fits, larger if only some are shown. */
const CARD_PIXELS = { legible: 20, comfortable: 30 };
const MOST = { everybody: 9, selection: 6 };
const DUEL = 2;
/** A narrow tile cuts the name short and stands half empty. */
const NARROW_TILE_DISCOUNT = 0.8;

/** The columns that give the largest cards. @param {Game} game @param {Box} box @param {number} boards */
export function bestGrid(game, box, boards) {
  const grids = Array.from({ length: Math.max(1, boards) }, (_, index) => {
    const columns = index + 1;
    const rows = Math.ceil(boards / columns);
    const tile = {
      width: box.width / columns - CHROME.width,
      height: box.height / rows - CHROME.height,
    };
    const card = widestCard(arrange(game, tile), tile);
    const merit = tile.height > 2 * tile.width ? card * NARROW_TILE_DISCOUNT : card;
    return { columns, rows, card, merit };
  });
  return grids.reduce((best, grid) => (grid.merit > best.merit ? grid : best));
}

/** @param {Game} game @param {Box} box @param {number} racers */
export function capacity(game, box, racers) {
  /** @param {number} boards */
  const card = (boards) => bestGrid(game, box, boards).card;
  if (racers <= DUEL || (racers <= MOST.everybody && card(racers) >= CARD_PIXELS.legible)) {
    return racers;
  }
  let boards = Math.min(racers, MOST.selection);
  while (boards > DUEL && card(boards) < CARD_PIXELS.comfortable) boards -= 1;
  return boards;
}

/**
 * The `wanted` seats, with those that are shown already kept in their positions.
 * @param {number[]} shown @param {number[]} wanted
 */
export function reseat(shown, wanted) {
  if (shown.length !== wanted.length) return wanted;
  const newcomers = wanted.filter((seat) => !shown.includes(seat));
  return shown.map((seat) => (wanted.includes(seat) ? seat : Number(newcomers.shift())));
}
