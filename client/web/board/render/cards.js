/** A card as an element. Its face is drawn on a canvas of 100 by 140, and painted by board.css. */

import { el, svg } from "../../lib/dom.js";
import { cardName, HIDDEN, rank } from "../../rules/cards.js";
import { COURTS } from "./courts.js";
import { RANK_PATHS, SUIT_PATHS } from "./glyphs.js";
import { place } from "./paths.js";

/** @import { Card } from "../../rules/cards.js" */

const MIRROR = { x: 100, y: 0, scale: 1, mirror: true };
/** It sets the picture apart from the index, whose suit would else be counted as a pip. */
const PANEL = "M10 39h80a3 3 0 0 1 3 3v88a3 3 0 0 1-3 3H10a3 3 0 0 1-3-3V42a3 3 0 0 1 3-3z";
const PIP_FIELD = { x: 50, y: 86, halfWidth: 23, halfHeight: 33 };

/** For each rank, the rows of its paired pips and of its middle ones, from -1 at the top to 1. */
const PIP_ROWS = [
  { pairs: [], middle: [0], scale: 3.1 },
  { pairs: [], middle: [-0.7, 0.7], scale: 1.6 },
  { pairs: [], middle: [-0.9, 0, 0.9], scale: 1.35 },
  { pairs: [-0.75, 0.75], middle: [], scale: 1.35 },
  { pairs: [-0.85, 0.85], middle: [0], scale: 1.3 },
  { pairs: [-0.9, 0, 0.9], middle: [], scale: 1.2 },
  { pairs: [-0.95, 0, 0.95], middle: [-0.48], scale: 1.08 },
  { pairs: [-0.95, 0, 0.95], middle: [-0.48, 0.48], scale: 1.08 },
  { pairs: [-1, -1 / 3, 1 / 3, 1], middle: [0], scale: 0.97 },
  { pairs: [-1, -1 / 3, 1 / 3, 1], middle: [-2 / 3, 2 / 3], scale: 0.97 },
];

/** @type {Map<Card, SVGElement>} */
const faces = new Map();

/** A lone card, as wide as the CSS property `--card-width`. @param {Card} card */
export function cardElement(card) {
  const element = blankCard();
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", card === HIDDEN ? "a face-down card" : cardName(card));
  paintCard(element, card);
  return element;
}

export const blankCard = () => el("div.playing-card");

/** `face` shows through the back of a face-down card.
 * @param {HTMLElement} element @param {Card} card @param {Card} [face] */
export function paintCard(element, card, face = card) {
  element.dataset.card = card;
  element.replaceChildren(...(face === HIDDEN ? [] : [faceOf(face)]));
}

/** A rank or a suit alone, to mark an empty pile. @param {string} sign A rank's or suit's letter. */
export function signElement(sign) {
  return canvas(
    sign in SUIT_PATHS
      ? [path("pip", place(SUIT_PATHS[sign], { x: 50, y: 70, scale: 2.3 }))]
      : [path("rank", place(RANK_PATHS[sign], { x: 34, y: 50, scale: 1.7 }))],
  );
}

/** The card that an empty pile waits for, as its rank above its suit. @param {Card} card */
export const wantedElement = ([rankSign, suitSign]) =>
  canvas([
    path("rank", place(RANK_PATHS[rankSign], { x: rankSign === "T" ? 31 : 35, y: 23, scale: 1.7 })),
    path("pip", place(SUIT_PATHS[suitSign], { x: 50, y: 99, scale: 2 })),
  ]);

/** @param {Card} card */
function faceOf(card) {
  const face = faces.get(card) ?? drawFace(card);
  faces.set(card, face);
  return face.cloneNode(true);
}

/** @param {Card} card */
function drawFace(card) {
  const [rankSign, suitSign] = card;
  const pip = SUIT_PATHS[suitSign];
  const index = [
    path("rank", place(RANK_PATHS[rankSign], { x: 9.5, y: 7, scale: 0.94 })),
    path("pip", place(pip, { x: rankSign === "T" ? 50 : 47, y: 18, scale: 1.28 })),
  ];
  const picture =
    rankSign in COURTS
      ? COURTS[rankSign].map(([paint, shape, sides]) =>
          path(paint, sides ? shape + place(shape, MIRROR) : shape),
        )
      : path(
          "pip",
          pipPlaces(rank(card))
            .map((placing) => place(pip, placing))
            .join(""),
        );
  const face = canvas([...index, svg("g", { class: "picture" }, path("panel", PANEL), picture)]);
  face.dataset.suit = suitSign;
  return face;
}

/** The lower pips stand on their heads, as on any pack. @param {number} count */
function pipPlaces(count) {
  const { pairs, middle, scale } = PIP_ROWS[count - 1];
  const { x, y, halfWidth, halfHeight } = PIP_FIELD;
  const cells = [
    ...pairs.flatMap((row) => [-1, 1].map((column) => [column, row])),
    ...middle.map((row) => [0, row]),
  ];
  return cells.map(([column, row]) => ({
    x: x + column * halfWidth,
    y: y + row * halfHeight,
    scale: row > 0 ? -scale : scale,
  }));
}

/** @param {SVGElement[]} paths */
const canvas = (paths) => svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, paths);

/** @type {(paint: string, d: string) => SVGElement} */
const path = (paint, d) => svg("path", { class: `paint-${paint}`, d });
