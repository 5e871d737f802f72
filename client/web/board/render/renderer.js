/** Draws a board into a box, and moves the cards' elements as the board changes. */

import { el } from "../../lib/dom.js";
import { preferences } from "../../lib/preferences.js";
import { HIDDEN, RANKS } from "../../rules/cards.js";
import { namesOf, pileOf, pilesOf, STOCK } from "../../rules/piles.js";
import { baseRank } from "../../rules/table.js";
import { celebrate, flip, fly, land, stillToGo } from "./animation.js";
import { blankCard, paintCard, signElement, wantedElement } from "./cards.js";
import { DragLayer } from "./drag-layer.js";
import { layOut } from "./layout.js";
import { match, spotsOf } from "./sprites.js";

/** @import { Game, Pile } from "../../rules/piles.js" */
/** @import { Board } from "../../rules/table.js" */
/** @import { Layout, PileLayout, Point } from "./layout.js" */
/** @import { Spot } from "./sprites.js" */

/** @typedef {Spot & {element: HTMLElement}} Sprite */
/** @typedef {"none" | "move" | "deal" | "win"} Motion */

const DEAL_STEP_MS = 5;
const WIN_STEP_MS = 22;

export class Renderer {
  element = el("div.board");
  /** @type {Record<string, HTMLElement>} */
  piles = {};
  /** @type {Layout | null} Null until there is a board, and a box with a size. */
  layout = null;

  #game;
  /** @type {Sprite[]} */
  #sprites = [];
  /** @type {{board: Board, faces: Board} | null} */
  #shown = null;
  /** @type {Record<string, HTMLElement[]>} */
  #lit = {};
  #box = { width: 0, height: 0 };
  /** @type {(() => void) | undefined} */
  #stopCelebrating;
  #dragLayer = new DragLayer();
  #resizes = new ResizeObserver(() => this.#resize());
  #stopListening = preferences.subscribe(() => this.#draw("move"));

  /** @param {HTMLElement} box @param {Game} game */
  constructor(box, game) {
    this.#game = game;
    for (const pile of pilesOf(game)) this.piles[pile.name] = pileElement(pile);
    this.element.append(...Object.values(this.piles));
    box.append(this.element);
    this.#resizes.observe(this.element);
  }

  /** @param {Board} board @param {Motion} motion @param {Board} [faces] The board, all face up. */
  show(board, motion, faces = board) {
    if (!this.#box.width) this.#resize();
    this.#shown = { board, faces };
    this.#showBase(board);
    this.#draw(motion);
  }

  /** The elements of a pile's top `count` cards. @param {string} pile @param {number} count */
  top(pile, count) {
    const all = this.#sprites.filter((sprite) => sprite.pile === pile);
    return all.slice(Math.max(0, all.length - count)).map(({ element }) => element);
  }

  /** Give a class to these elements alone. @param {string} name @param {HTMLElement[]} elements */
  highlight(name, elements) {
    for (const element of this.#lit[name] ?? [])
      element.classList.toggle(name, elements.includes(element));
    for (const element of elements) element.classList.toggle(name, true);
    this.#lit[name] = elements;
  }

  /** Hold cards `by` away from their places. @param {HTMLElement[]} elements @param {Point} by */
  carry(elements, by) {
    this.#dragLayer.carry(elements, by);
  }

  /** Let the carried cards go to their places. */
  release() {
    const load = this.#dragLayer.unload();
    if (load) for (const card of load.cards) fly(card, load.by);
  }

  destroy() {
    this.#resizes.disconnect();
    this.#stopListening();
    this.element.remove();
  }

  /** Where the deal chooses the first rank, the empty foundations show it. @param {Board} board */
  #showBase(board) {
    const base = RANKS[baseRank({ game: this.#game, piles: board }) - 1];
    for (const { name, suit, empty_takes } of pilesOf(this.#game, "foundation")) {
      const slot = /** @type {HTMLElement} */ (this.piles[name].firstChild);
      if (empty_takes !== "base" || slot.dataset.wants === base + suit) continue;
      slot.dataset.wants = base + suit;
      slot.replaceChildren(wantedElement(base + suit));
    }
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === this.#box.width && height === this.#box.height) return;
    this.#box = { width, height };
    this.#draw("none");
  }

  /** @param {Motion} motion */
  #draw(motion) {
    if (!this.#shown || !this.#box.width || !this.#box.height) return;
    const { board, faces } = this.#shown;
    // A reserve has no room to spread the faces that show through its face-down cards.
    const reserves = namesOf(this.#game, "reserve").map((name) => [name, board[name]]);
    const layout = layOut(
      this.#game,
      { ...faces, ...Object.fromEntries(reserves) },
      this.#box,
      preferences.get("leftHanded"),
    );
    this.layout = layout;
    this.#stopCelebrating?.();
    this.element.style.setProperty("--card-width", `${layout.card.width}px`);
    this.element.style.setProperty("--card-height", `${layout.card.height}px`);
    this.element.classList.toggle("four-colours", preferences.get("fourColours"));
    for (const [name, element] of Object.entries(this.piles)) {
      const { x, y, width, height } = layout.piles[name];
      Object.assign(element.style, {
        left: px(x),
        top: px(y),
        width: px(width),
        height: px(height),
      });
      if (name === STOCK) element.dataset.count = String(board[name].length);
    }
    this.#moveCards(spotsOf(board, faces, layout), layout, motion);
    if (motion === "deal") this.#deal(layout);
    if (motion === "win") this.#celebrate(layout);
  }

  /** @param {Spot[]} spots @param {Layout} layout @param {Motion} motion */
  #moveCards(spots, layout, motion) {
    const load = this.#dragLayer.unload();
    const { pairs, spare } = match(this.#sprites, spots);
    for (const { element } of spare) element.remove();
    this.#sprites = [];
    const stillHeld = [];
    for (const [spot, was] of pairs) {
      const element = was?.element ?? blankCard();
      const below = spot.index ? this.#sprites.at(-1)?.element : this.piles[spot.pile].firstChild;
      if (below?.nextSibling !== element) below?.after(element);
      lay(element, spot, layout.piles[spot.pile]);
      if (was?.card !== spot.card || was.face !== spot.face)
        paintCard(element, spot.card, spot.face);
      this.#sprites.push({ ...spot, element });

      const heldBy = load?.cards.includes(element) ? load.by : null;
      if (heldBy && was?.pile === spot.pile) stillHeld.push(element);
      else if (was && motion !== "none") animate(was, spot, heldBy ?? stillToGo(element), motion);
      else land(element);
    }
    if (load && stillHeld.length) this.carry(stillHeld, load.by);
  }

  /** @param {Layout} layout */
  #deal({ piles, card }) {
    const from = piles[STOCK] ?? { x: (this.#box.width - card.width) / 2, y: this.#box.height };
    const dealt = this.#sprites.filter(({ pile }) => pileOf(this.#game, pile).faces);
    for (const [order, { element, at }] of dealt.sort((a, b) => a.index - b.index).entries()) {
      fly(element, minus(from, at), { delay: order * DEAL_STEP_MS, above: false });
    }
  }

  /** @param {Layout} layout */
  #celebrate({ card }) {
    const { width, height } = this.#box;
    const middle = { x: (width - card.width) / 2, y: (height - card.height) / 2 };
    const radius = Math.min(width, height) / 2 - card.height * 0.6;
    this.#stopCelebrating = celebrate(this.#sprites, middle, radius, 16 * WIN_STEP_MS);
  }
}

/** @param {HTMLElement} element @param {Spot} spot @param {PileLayout} pile */
function lay(element, { at, index }, pile) {
  Object.assign(element.style, { left: px(at.x - pile.x), top: px(at.y - pile.y) });
  element.style.setProperty("--depth", String(index));
  const twoAbove = pile.cards[index + 2];
  element.classList.toggle("buried", twoAbove?.x === at.x && twoAbove.y === at.y);
}

/** @param {Sprite} was @param {Spot} spot @param {Point} seenOff How far from its old place the card was. @param {Motion} motion */
function animate(was, spot, seenOff, motion) {
  const above = was.pile !== spot.pile;
  const delay = motion === "win" ? spot.index * WIN_STEP_MS : 0;
  if (was.card === HIDDEN && spot.card !== HIDDEN) flip(was.element);
  if (above || was.at.x !== spot.at.x || was.at.y !== spot.at.y) {
    fly(was.element, minus(plus(was.at, seenOff), spot.at), { delay, above });
  }
}

/** A pile's first child is its empty place, which says what it takes. @param {Pile} pile */
function pileElement({ name, role, suit, empty_takes }) {
  const slot = el("div.slot");
  if (suit) slot.append(signElement(suit));
  if (empty_takes === "king") slot.append(signElement("K"));
  if (role === "tableau" && empty_takes === "nothing") slot.classList.add("closed");
  return el("div.pile", { "data-pile": name, "data-role": role }, slot);
}

/** @type {(a: Point, b: Point) => Point} */
const plus = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });
/** @type {(a: Point, b: Point) => Point} */
const minus = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });
/** @param {number} length */
const px = (length) => `${length}px`;
