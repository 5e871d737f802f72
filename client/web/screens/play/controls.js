/** Undo, hint, stop and the menu; and the offers to finish, or to stop when nothing can help. */

import { describeMove } from "../../board/index.js";
import { ApiError, request } from "../../lib/api.js";
import { el, setText, svg } from "../../lib/dom.js";
import { sound } from "../../lib/sound.js";
import { allows } from "../../net/prediction.js";
import { isLegal } from "../../rules/legality.js";
import { parseMove } from "../../rules/moves.js";
import { STOCK } from "../../rules/table.js";
import { whyNotOffline } from "./offline.js";
import { watchForStuck } from "./stuck-watcher.js";

/** @import { Move } from "../../rules/moves.js" */
/** @import { Play } from "./index.js" */

const ICONS = {
  Undo: "M8 5 4 9l4 4M4 9h10.5a5.5 5.5 0 0 1 0 11H9",
  Hint: "M9 17.5h6M10 21h4M9 14.5c0-2-3-2.5-3-6a6 6 0 0 1 12 0c0 3.5-3 4-3 6z",
  Stop: "M6 21V4h13l-3 4.5 3 4.5H6",
  Menu: "M4 7h16M4 12h16M4 17h16",
};

/**
 * @param {Play} play
 * @param {{menus: {openOptions(): void, askToStop(): void}, suggest(move: Move): void}} parts
 */
export function createControls({ session, notify, announce, refuse, signal }, { menus, suggest }) {
  const { settings, policy, id } = session.race;
  const hints = settings.seats === 1 && policy.hints;

  /** Take back the player's last move, and whatever autoplay did after it. */
  function undo() {
    if (session.position.ended) return;
    if (!session.position.undoable) return refuse(whyNoUndo());
    const obstacle = session.stalled && whyNotOffline(session.position, { type: "undo" });
    if (obstacle) return refuse(obstacle);
    let more = true;
    while (more) {
      const { automatic = false } = session.position;
      more = session.command({ type: "undo" }) && automatic;
    }
    announce("Undone.");
    sound("move");
  }

  function whyNoUndo() {
    if (settings.undo === "off") return "This race is played without undo.";
    const hasMoved = session.seat.moves > 0 || session.position.before;
    if (settings.undo === "safe" && hasMoved)
      return "Undo stops at a move that showed a hidden card.";
    return "There is nothing to undo.";
  }

  function finish() {
    if (session.command({ type: "finish" }) || session.position.ended) return;
    refuse("You can finish once no card is hidden, and none blocks the way home.");
  }

  async function hint() {
    if (!hints) return refuse("Hints are for solo practice.");
    if (hintButton.hasAttribute("aria-busy")) return;
    hintButton.setAttribute("aria-busy", "true");
    const asked = JSON.stringify(session.position.table.piles);
    try {
      const answer = await request("POST", `/races/${id}/hint`, { signal });
      const { table } = session.position;
      if (JSON.stringify(table.piles) !== asked) return;
      if (!answer.move) return notify("The careful player finds no way on from here.");
      const move = parseMove(answer.move);
      if (!isLegal(table, move)) return;
      suggest(move);
      notify(move.source === STOCK ? "Hint: draw." : `Hint: ${describeMove(table.piles, move)}`);
    } catch (error) {
      if (error instanceof ApiError) refuse(error.message);
      else if (!signal.aborted) throw error;
    } finally {
      hintButton.removeAttribute("aria-busy");
    }
  }

  const undoButton = control("Undo", undo);
  const hintButton = control("Hint", hint);
  const finishButton = button("primary large play-finish", finish, "Finish");
  const stopHere = button("primary", () => session.command({ type: "stop" }));
  /** @type {HTMLElement} */
  const stuck = el(
    "div",
    { class: "play-stuck", hidden: true },
    el("p", {}, "No move can help."),
    stopHere,
    button("quiet", () => (stuck.hidden = true), "Not yet"),
  );
  const judge = watchForStuck((isStuck) => {
    stuck.hidden = !isStuck;
    if (isStuck) announce("No move can help. You may stop here and keep your score.");
  }, signal);
  finishButton.hidden = true;

  return {
    undo,
    finish,
    hint,
    offers: [finishButton, stuck],
    element: el(
      "div",
      { class: "play-controls" },
      control("Menu", menus.openOptions),
      control("Stop", menus.askToStop),
      hints && hintButton,
      settings.undo !== "off" && undoButton,
    ),
    update() {
      const { position } = session;
      const finishable = allows(position, { type: "finish" });
      if (finishable && finishButton.hidden) announce("You can finish now: press F.");
      finishButton.hidden = !finishable;
      undoButton.setAttribute("aria-disabled", String(!allows(position, { type: "undo" })));
      setText(stopHere, `Stop with ${position.score} points`);
      judge(position.table);
    },
  };
}

/** @param {keyof typeof ICONS} name @param {() => void} action */
function control(name, action) {
  const icon = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
  return button("play-control", action, icon, el("span", {}, name));
}

/** @param {string} style @param {() => unknown} action @param {(Node | string)[]} content */
const button = (style, action, ...content) =>
  el("button", { type: "button", class: `button ${style}`, onclick: action }, content);
