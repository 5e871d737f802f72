/** A game's piles, worked out from the spec that the server sends. */

import { RANKS, SUITS } from "./cards.js";

/** @typedef {"tableau" | "foundation" | "cell" | "reserve" | "stock" | "waste"} Role */
/**
 * @typedef {object} PileSpec Piles that play alike. docs/rules.md explains the fields.
 * @property {Role} role
 * @property {number} count
 * @property {string[] | "aces" | "base" | "rest"} deal
 * @property {boolean} kings_sink
 * @property {"nothing" | "up_in_suit" | "down_alternating" | "down_any_suit"} takes
 * @property {"nothing" | "ace" | "king" | "base" | "single_card" | "any"} empty_takes
 * @property {"nothing" | "top" | "top_or_all" | "run"} gives
 * @property {number | null} passes
 * @property {number} draws
 * @property {boolean} wraps
 * @property {boolean} refills
 * @property {boolean} needs_room
 */
/** @typedef {Partial<PileSpec> & {role: Role}} SentSpec It leaves out the defaults. */
/** @typedef {{id: string, name: string, spec: {piles: SentSpec[]}}} Game */
/**
 * `index` counts the piles of its role from 0, and `faces` spells its deal. `suit` is a foundation's
 * letter, and empty for any other pile.
 * @typedef {PileSpec & {name: string, index: number, faces: string, suit: string}} Pile
 */

/** @type {Omit<PileSpec, "role">} */
const DEFAULTS = {
  count: 1,
  deal: [],
  kings_sink: false,
  takes: "nothing",
  empty_takes: "nothing",
  gives: "top",
  passes: null,
  draws: 1,
  wraps: false,
  refills: false,
  needs_room: false,
};

/** A pile's name is its role's letter, with a number where the role has several piles. */
const LETTERS = { tableau: "t", foundation: "f", cell: "c", reserve: "r", stock: "s", waste: "w" };
export const { reserve: RESERVE, stock: STOCK, waste: WASTE } = LETTERS;

/** @type {WeakMap<Game, {all: Pile[], byName: Record<string, Pile>}>} */
const cache = new WeakMap();

/** @param {Game} game */
function cachedPiles(game) {
  let piles = cache.get(game);
  if (!piles) {
    const all = game.spec.piles.flatMap(expand);
    piles = { all, byName: Object.fromEntries(all.map((pile) => [pile.name, pile])) };
    cache.set(game, piles);
  }
  return piles;
}

/** @param {SentSpec} sent @returns {Pile[]} */
function expand(sent) {
  const spec = { ...DEFAULTS, ...sent };
  const { role, count, deal } = spec;
  return Array.from({ length: count }, (_, index) => ({
    ...spec,
    name: LETTERS[role] + (count > 1 ? index + 1 : ""),
    index,
    faces: typeof deal === "string" ? "" : (deal[index % deal.length] ?? ""),
    suit: role === "foundation" ? SUITS[index % SUITS.length] : "",
  }));
}

/** @param {Game} game @param {string} name */
export const pileOf = (game, name) => cachedPiles(game).byName[name];

/** Every pile, or those of one role. @param {Game} game @param {Role} [role]
 * @returns {readonly Pile[]} */
export const pilesOf = (game, role) =>
  role ? cachedPiles(game).all.filter((pile) => pile.role === role) : cachedPiles(game).all;

/** @param {Game} game @param {Role} [role] */
export const namesOf = (game, role) => pilesOf(game, role).map(({ name }) => name);

/** @param {Game} game @param {string} name */
export const isTableau = (game, name) => pileOf(game, name).role === "tableau";

/** @param {Game} game @param {string} name */
export const isFoundation = (game, name) => pileOf(game, name).role === "foundation";

/** @param {Game} game @param {Role} role */
export const hasPile = (game, role) => game.spec.piles.some((spec) => spec.role === role);

/** Whether the deal chooses the rank that starts a foundation. @param {Game} game */
export const hasBase = (game) => game.spec.piles.some(({ deal }) => deal === "base");

/** How many cards a draw turns, or 0 without a stock. @param {Game} game */
export const drawSize = (game) => pileOf(game, STOCK)?.draws ?? 0;

/** With more than one, a card's text does not say which card it is. @param {Game} game */
export const packs = (game) => pilesOf(game, "foundation").length / SUITS.length;

/** How many cards the game is played with. @param {Game} game */
export const deckSize = (game) => RANKS.length * pilesOf(game, "foundation").length;

/** How many tableau cards start face down. @param {Game} game */
export const dealtFaceDown = (game) =>
  pilesOf(game, "tableau").reduce((sum, { faces }) => sum + faces.replaceAll("u", "").length, 0);
