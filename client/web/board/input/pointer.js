/** Tells taps from drags. Each finger is tracked separately, so two thumbs can play. */

import { defaultMove, defaultMoveOfPile } from "../../rules/default-moves.js";
import { canLift } from "../../rules/legality.js";
import { pileOf, STOCK } from "../../rules/piles.js";
import { isFanned } from "../render/arrangement.js";
import { Drag } from "./drag.js";
import { cardsAt } from "./hit-testing.js";

/** @import { Point } from "../render/layout.js" */
/** @import { BoardActions } from "./actions.js" */

/**
 * @typedef {object} Press
 * @property {string} pile
 * @property {number} count
 * @property {() => boolean} stillThere
 * @property {Point} from
 * @property {number} at
 * @property {number} travel The furthest that the pointer has been.
 * @property {Drag} [drag]
 */

const LIFT_AFTER_PX = 3;
const TAP_TRAVEL_PX = 12;
/** A hurried tap slides further. It still counts if it is this short and ends on its own pile. */
const HURRIED_TAP = { ms: 180, px: 32 };
const REACH_PX = 8;
/** A press this soon and this near after a tap is the rest of a double click. */
const DOUBLE_CLICK = { ms: 400, px: 16 };

/** @param {BoardActions} actions @param {AbortSignal} signal */
export function listenToPointers(actions, signal) {
  const board = actions.renderer.element;
  /** @type {Map<number, Press>} */
  const presses = new Map();
  let clickIsOurs = false;
  /** The last tap that played a card. */
  let played = { x: 0, y: 0, at: -Infinity };

  /** @param {PointerEvent} event */
  function down(event) {
    // VoiceOver's pointer has no size, and its click follows. On Android a real finger may have none.
    clickIsOurs = event.width > 0 || navigator.userAgent.includes("Android");
    const hit = event.button === 0 && clickIsOurs && aim(actions, event);
    if (!hit) return;
    if (hit.pile === STOCK) {
      // After a draw, a tap on the waste is for the new card, however soon it comes.
      played.at = -Infinity;
      return actions.tap(STOCK, 1);
    }
    const stillThere = actions.watch(hit.pile, hit.count);
    const from = { x: event.clientX, y: event.clientY };
    presses.set(event.pointerId, { ...hit, stillThere, from, at: event.timeStamp, travel: 0 });
    if (event.isTrusted) board.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const press = presses.get(event.pointerId);
    if (!press) return;
    const by = { x: event.clientX - press.from.x, y: event.clientY - press.from.y };
    press.travel = Math.max(press.travel, Math.hypot(by.x, by.y));
    const free = ![...presses.values()].some(({ drag }) => drag);
    if (
      free &&
      press.travel > LIFT_AFTER_PX &&
      press.stillThere() &&
      canLift(actions.table, press.pile, press.count)
    ) {
      press.drag = new Drag(actions, press.pile, press.count);
    }
    press.drag?.moveBy(by);
  }

  /** @param {PointerEvent} event */
  function up(event) {
    move(event);
    const press = presses.get(event.pointerId);
    presses.delete(event.pointerId);
    if (!press) return;
    const { drag, travel } = press;
    const hurried = event.timeStamp - press.at < HURRIED_TAP.ms && travel < HURRIED_TAP.px;
    const tapped = travel <= TAP_TRAVEL_PX || (hurried && drag?.goesNowhere);
    if (drag && !tapped) return drag.drop();
    // A drag on cards that cannot be lifted counts as a tap, which says why.
    const immovable = !drag && press.count > 0 && !canLift(actions.table, press.pile, press.count);
    if ((tapped || immovable) && press.stillThere()) tap(press, event.timeStamp);
    drag?.cancel();
  }

  /** A double click plays one card, and not also the one under it. @param {Press} press @param {number} at */
  function tap(press, at) {
    const { from } = press;
    const soon = press.at - played.at < DOUBLE_CLICK.ms;
    if (soon && Math.hypot(from.x - played.x, from.y - played.y) < DOUBLE_CLICK.px) return;
    actions.tap(press.pile, press.count);
    if (!press.stillThere()) played = { ...from, at };
  }

  /** @param {PointerEvent} event */
  function cancel({ pointerId }) {
    presses.get(pointerId)?.drag?.cancel();
    presses.delete(pointerId);
  }

  /** A click that no pointer made, as from a screen reader or voice control. @param {MouseEvent} event */
  function click({ target, detail }) {
    if ((clickIsOurs && detail > 0) || !(target instanceof HTMLElement)) return;
    const pile = /** @type {HTMLElement | null} */ (target.closest("[data-pile]"))?.dataset.pile;
    if (!pile || (detail > 1 && pile !== STOCK)) return;
    const fromTop = actions.renderer.top(pile, Infinity).reverse().indexOf(target) + 1;
    actions.tap(pile, fromTop || (defaultMoveOfPile(actions.table, pile)?.count ?? 1));
  }

  board.addEventListener("pointerdown", down, { signal });
  board.addEventListener("pointermove", move, { signal });
  board.addEventListener("pointerup", up, { signal });
  board.addEventListener("pointercancel", cancel, { signal });
  board.addEventListener("lostpointercapture", (e) => e.target === board && cancel(e), { signal });
  board.addEventListener("click", click, { signal });
  // Else Chrome takes a quick drag for a fling, and the next tap on a button only stops that.
  board.addEventListener("touchmove", (event) => event.preventDefault(), {
    signal,
    passive: false,
  });
  board.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}

/**
 * The cards that a press means. A finger that lands on a card with no move, just beside one that
 * has a move, meant that one.
 * @param {BoardActions} actions @param {PointerEvent} event
 */
function aim({ renderer: { layout, element }, table }, { clientX, clientY, pointerType }) {
  if (!layout) return null;
  const { left, top } = element.getBoundingClientRect();
  /** @param {number} miss */
  const near = (miss) => cardsAt(layout, { x: clientX - left, y: clientY - top + miss }, REACH_PX);
  const hit = near(0);
  if (!hit) return null;
  if (!isFanned(table.game, hit.pile)) return { ...hit, count: Math.min(hit.count, 1) };
  // Where part of a run cannot move, a covered card stands for its whole pile.
  if (hit.count > 1 && pileOf(table.game, hit.pile).gives === "top_or_all") {
    return { ...hit, count: table.piles[hit.pile].length };
  }
  const tries = pointerType === "touch" ? [hit, near(REACH_PX / 2), near(-REACH_PX / 2)] : [];
  return tries.find((t) => t?.pile === hit.pile && defaultMove(table, t.pile, t.count)) ?? hit;
}
