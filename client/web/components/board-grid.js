/** As many boards as fit, side by side: everybody's, or else the favourites' and the picked one. */

import { bestGrid, capacity, reseat } from "../board/index.js";
import { el } from "../lib/dom.js";
import { createBoardTile } from "./board-tile.js";

/** @import { Game } from "../rules/piles.js" */
/** @import { Racer } from "./racers.js" */

/**
 * @typedef {object} GridState
 * @property {Racer[]} racers
 * @property {number[]} favourites The seats that are worth watching, best first.
 * @property {number | null} picked
 * @property {boolean} enlarged Whether the picked racer is shown alone.
 * @property {boolean} animate
 */

/** @param {Game} game @param {Parameters<typeof createBoardTile>[1]} actions */
export function createBoardGrid(game, actions) {
  const element = el("div.board-grid");
  /** @type {Map<number, ReturnType<typeof createBoardTile>>} */
  let tiles = new Map();
  /** @type {GridState | null} */
  let state = null;
  let box = { width: 0, height: 0 };
  let room = 0;

  const resizes = new ResizeObserver(([{ contentRect }]) => {
    box = contentRect;
    draw();
  });
  resizes.observe(element);

  /** @param {GridState} state */
  function seatsToShow({ racers, favourites, picked, enlarged }) {
    if (enlarged && picked !== null) return [picked];
    if (room >= racers.length) return racers.map(({ seat }) => seat).sort((a, b) => a - b);
    const wanted = favourites.slice(0, room);
    if (picked !== null && !wanted.includes(picked)) wanted.splice(room - 1, 1, picked);
    return reseat([...tiles.keys()], wanted);
  }

  /** A racer keeps a tile, and with it the focus, for as long as it stays. @param {number[]} seats */
  function fillWith(seats) {
    if (seats.join() === [...tiles.keys()].join()) return;
    const spare = [...tiles].filter(([seat]) => !seats.includes(seat)).map(([, tile]) => tile);
    tiles = new Map(
      seats.map((seat) => [
        seat,
        tiles.get(seat) ?? spare.shift() ?? createBoardTile(game, actions),
      ]),
    );
    for (const tile of spare) tile.destroy();
    [...tiles.values()].forEach((tile, index) => {
      const there = element.children[index] ?? null;
      if (there !== tile.element) element.insertBefore(tile.element, there);
    });
  }

  function draw() {
    if (!state || !box.width || !box.height) return;
    const { racers, picked, enlarged, animate } = state;
    room = capacity(game, box, racers.length);
    fillWith(seatsToShow(state));
    const { columns, rows } = bestGrid(game, box, tiles.size);
    element.style.gridTemplate = `repeat(${rows}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))`;
    element.classList.toggle("alone", racers.length === 1);
    for (const racer of racers) {
      tiles
        .get(racer.seat)
        ?.show(racer, racers, { picked: racer.seat === picked, enlarged, animate });
    }
  }

  return {
    element,
    /** Whether there is no room for every board. */
    crowded: () => room > 0 && room < (state?.racers.length ?? 0),
    /** @param {GridState} next */
    show(next) {
      state = next;
      draw();
    },
    destroy() {
      resizes.disconnect();
      for (const tile of tiles.values()) tile.destroy();
    },
  };
}
