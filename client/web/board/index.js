/** The board's whole interface. Code outside this folder imports from here alone. */

export { describeMove, pileName } from "./descriptions.js";
export { keyOf, pileKeys } from "./input/keys.js";
export { createPlayableBoard } from "./playable.js";
export { createBoard } from "./read-only.js";
export { cardElement } from "./render/cards.js";
export { bestGrid, capacity, reseat } from "./render/grid.js";
