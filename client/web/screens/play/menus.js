/** The dialogs of the play screen: options, help, and the question before stopping. */

import { pileKeys } from "../../board/index.js";
import { openRaceOptions } from "../../components/host/race-options.js";
import { hosting } from "../../components/host/role.js";
import { rulesOf } from "../../components/rules-summary.js";
import { menuButtons, raceType } from "../../features/registry.js";
import { el, keyList, setText } from "../../lib/dom.js";
import { preferences } from "../../lib/preferences.js";
import { dealtFaceDown, hasPile, namesOf } from "../../rules/piles.js";
import { POINTS_FOR_HOME, POINTS_FOR_TURNING, UNDO_COST } from "../../rules/table.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Preference } from "../../lib/preferences.js" */
/** @import { Game, Role } from "../../rules/piles.js" */
/** @import { Play } from "./index.js" */

/** @type {[Preference, string][]} */
const OPTIONS = [
  ["autoplay", "Autoplay safe cards"],
  ["sound", "Sounds"],
  ["fourColours", "Four colours"],
  ["leftHanded", "Left-handed layout"],
  ["shortcuts", "Letter and number keys"],
];

/** @param {Play} play */
export function createMenus({ session, notify, signal }) {
  const { game } = session;
  const help = dialog("help", "How to play", [helpText(game)], [closeButton("Back to the table")]);
  const boxes = OPTIONS.map(([name]) =>
    el("input", {
      type: "checkbox",
      onchange: (event) => preferences.set(name, event.target.checked),
    }),
  );
  const checks = OPTIONS.map(([, label], i) => el("label.check", boxes[i], label));
  const links = [
    el("a.button", { href: `/rules/${game.id}`, target: "_blank" }, "Rules"),
    el("button.button", { onclick: () => help.showModal() }, "Help"),
    el("a.button", { href: "/" }, "Home"),
  ];
  const section = raceType(session.race).menuSection?.(session, notify, signal);
  const host = el(
    "button.button",
    { onclick: () => openRaceOptions(session, signal) },
    "Host options",
  );
  const options = dialog(
    "options",
    "Options",
    [
      ...menuButtons(session.race, session.you),
      host,
      section,
      el("div", checks),
      el("div.row", links),
    ],
    [closeButton("Back to the table"), el("span.muted.small", "The clock keeps running.")],
  );
  const consequence = el("p");
  const stopNow = () => session.command({ type: "stop" });
  const confirm = el("button.button.danger", { onclick: stopNow }, "Stop");
  const stop = dialog("stop", "Stop here?", [consequence], [closeButton("Keep playing"), confirm]);

  return {
    dialogs: [options, help, stop],
    openHelp: () => help.showModal(),
    openOptions() {
      for (const [index, [name]] of OPTIONS.entries()) boxes[index].checked = preferences.get(name);
      host.hidden = !hosting(session.race);
      options.showModal();
    },
    askToStop() {
      setText(consequence, `Your race ends, and you keep your ${session.position.score} points.`);
      stop.showModal();
    },
  };
}

/** @param {Game} game */
function helpText(game) {
  /** @param {Role} role */
  const keysOf = (role) => namesOf(game, role).map((name) => pileKeys(game)[name]);
  const [piles, cells] = [keysOf("tableau"), keysOf("cell")];
  /** @type {[keys: string[], meaning: string, applies?: boolean][]} */
  const keys = [
    [piles, "Play from that pile"],
    [["D", "W"], "Draw; play from the waste", hasPile(game, "stock")],
    [cells, "Play from that cell", cells.length > 0],
    [["R"], "Play from the reserve", hasPile(game, "reserve")],
    [
      ["Shift"],
      "With a pile's key: pick up. Then press the key of the pile to put it on, or F for its foundation",
    ],
    [["←", "→", "↑", "↓"], "Choose a pile, and a card in it"],
    [["Enter"], "Play the chosen card"],
    [["Space", "Esc"], "Pick up or put down; let go"],
    [["Z", "F", "H"], "Undo; finish; hint"],
    [["S", "M", "?"], "Time, score and rivals; options; this help"],
  ];
  return el(
    "div.stack.play-help.gap-2",
    el("h3", `The rules of ${game.name}`),
    rulesOf(game.id, true),
    el("h3", "The score"),
    el("p", scoring(game)),
    el("h3", "Moving cards"),
    el(
      "p",
      "Tap a card to play it: home if it can go there, or else to the next pile on the right " +
        `that takes it${cells.length ? ", or else to a cell" : ""}. Drag it to choose for yourself.`,
    ),
    keyList(
      keys.flatMap(([names, meaning, applies = true]) => (applies ? [[names, meaning]] : [])),
    ),
  );
}

/** @param {Game} game */
function scoring(game) {
  const hidesCards = dealtFaceDown(game) > 0;
  const turning = hidesCards ? `, and ${POINTS_FOR_TURNING} for each turned up on the piles` : "";
  return (
    `${POINTS_FOR_HOME} for each card brought home${turning}. An undo costs ${UNDO_COST}, and a ` +
    "win adds 1 for each second left. Winners are placed by time, and the rest by score."
  );
}

/** Every button in it closes it, and so does a tap outside.
 * @param {string} name @param {string} title @param {Child[]} content @param {Node[]} actions */
function dialog(name, title, content, actions) {
  const id = `play-${name}`;
  return el(
    "dialog.play-dialog",
    { "aria-labelledby": id, closedby: "any" },
    el(
      "form.stack",
      { method: "dialog" },
      el("h2", { id, tabindex: -1, autofocus: true }, title),
      content,
      el("div.row", actions),
    ),
  );
}

/** @param {string} label */
const closeButton = (label) => el("button.button.primary", label);
