/** Undo, hint, stop and the menu; and the offers to finish, or to stop when nothing can help. */

import { describeMove } from "../../board/index.js";
import { icon } from "../../components/icons.js";
import { request } from "../../lib/api.js";
import { button, el, setText } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { sound } from "../../lib/sound.js";
import { allows } from "../../net/prediction.js";
import { isLegal } from "../../rules/legality.js";
import { parseMove } from "../../rules/moves.js";
import { STOCK } from "../../rules/piles.js";
import { whyNotOffline } from "./offline.js";
import { watchForStuck } from "./stuck-watcher.js";

/** @import { Icon } from "../../components/icons.js" */
/** @import { Move } from "../../rules/moves.js" */
/** @import { Play } from "./index.js" */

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

  function hint() {
    if (hints) attempt(hintButton, showHint, refuse);
    else refuse("Hints are for solo practice.");
  }

  async function showHint() {
    const asked = JSON.stringify(session.position.table.piles);
    const answer = await request("POST", `/races/${id}/hint`);
    if (signal.aborted || JSON.stringify(session.position.table.piles) !== asked) return;
    if (!answer.move) return notify("The careful player finds no way on from here.");
    const [{ table }, move] = [session.position, parseMove(answer.move)];
    if (!isLegal(table, move)) return;
    suggest(move);
    notify(move.source === STOCK ? "Hint: draw." : `Hint: ${describeMove(table, move)}`);
  }

  const undoButton = control("undo", "Undo", undo);
  const hintButton = control("hint", "Hint", hint);
  const finishButton = button("primary large play-finish", finish, "Finish");
  const stopHere = button("primary", () => session.command({ type: "stop" }));
  /** @type {HTMLElement} */
  const stuck = el(
    "div.play-stuck.row",
    { hidden: true },
    el("p", "No move can help."),
    stopHere,
    button("quiet", () => (stuck.hidden = true), "Not yet"),
  );
  const checkStuck = watchForStuck((isStuck) => {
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
      "div.play-controls.line.gap-1",
      control("menu", "Menu", menus.openOptions),
      control("stop", "Stop", menus.askToStop),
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
      checkStuck(position.table, session.seat);
    },
  };
}

/** @param {Icon} name @param {string} label @param {() => void} action */
const control = (name, label, action) =>
  button("play-control", action, icon(name), el("span", label));
