/** Motion. It only ever shows what has already happened, so input never waits for it. */

/** @import { Point } from "./layout.js" */

const MOVE_MS = 140;
const FLIP_MS = 120;
const SHAKE_MS = 150;
const CELEBRATION_MS = 900;
const EASE_OUT = "cubic-bezier(0.2, 0.7, 0.3, 1)";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {WeakMap<HTMLElement, {animation: Animation, offset: Point}>} */
const flights = new WeakMap();

/** How far a card still is from its place. @param {HTMLElement} card @returns {Point} */
export function stillToGo(card) {
  const flight = flights.get(card);
  const left = 1 - (flight?.animation.effect?.getComputedTiming().progress ?? 1);
  return { x: (flight?.offset.x ?? 0) * left, y: (flight?.offset.y ?? 0) * left };
}

/** @param {HTMLElement} card */
export function land(card) {
  flights.get(card)?.animation.cancel();
  flights.delete(card);
  card.classList.remove("flying");
}

/**
 * Bring a card to its place from `offset` away.
 * @param {HTMLElement} card @param {Point} offset
 * @param {{delay?: number, above?: boolean}} [options] `above`: over the other piles.
 */
export function fly(card, offset, { delay = 0, above = true } = {}) {
  const wasAbove = card.classList.contains("flying");
  land(card);
  if (reducedMotion.matches) return;
  const animation = card.animate(
    { transform: [`translate(${offset.x}px, ${offset.y}px)`, "none"] },
    { duration: MOVE_MS, delay, easing: EASE_OUT, fill: "backwards" },
  );
  flights.set(card, { animation, offset });
  card.classList.toggle("flying", above || wasAbove);
  animation.onfinish = () => land(card);
}

/** @param {HTMLElement} card */
export function flip(card) {
  if (reducedMotion.matches) return;
  card.firstElementChild?.animate(
    { transform: ["scaleX(0.1)", "none"] },
    { duration: FLIP_MS, easing: EASE_OUT },
  );
}

/** Say no. @param {HTMLElement[]} elements */
export function shake(elements) {
  if (reducedMotion.matches) return;
  const transform = [0, -7, 6, -3, 0].map((percent) => `translateX(${percent}%)`);
  for (const element of elements) element.animate({ transform }, SHAKE_MS);
}

/**
 * The cards leap from the foundations into a ring about the middle of the table.
 * @param {{element: HTMLElement, at: Point}[]} cards @param {Point} middle @param {number} radius
 * @param {number} delay @returns {(() => void) | undefined} Puts them back.
 */
export function celebrate(cards, middle, radius, delay) {
  if (reducedMotion.matches) return;
  const leaps = cards.map(({ element, at }, index) => {
    const turn = index / cards.length;
    const x = middle.x + radius * Math.sin(2 * Math.PI * turn) - at.x;
    const y = middle.y - radius * Math.cos(2 * Math.PI * turn) - at.y;
    element.classList.remove("buried");
    element.style.setProperty("--depth", String(index));
    return element.animate(
      { transform: ["none", `translate(${x}px, ${y}px) rotate(${turn}turn)`] },
      {
        duration: CELEBRATION_MS / 2,
        delay: delay + (turn * CELEBRATION_MS) / 2,
        easing: EASE_OUT,
        fill: "forwards",
      },
    );
  });
  return () => {
    for (const leap of leaps) leap.cancel();
  };
}
