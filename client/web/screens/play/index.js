/** The play screen: the racer's table, with the clock, the rivals and the controls around it. */

import { createPlayableBoard, describeMove, keyOf } from "../../board/index.js";
import { noteActivity } from "../../components/host/idleness.js";
import { watchRole } from "../../components/host/role.js";
import { el } from "../../lib/dom.js";
import { every, onAbort } from "../../lib/lifetime.js";
import { preferences } from "../../lib/preferences.js";
import { setTitle } from "../../lib/site.js";
import { sound } from "../../lib/sound.js";
import { keepAwake } from "../../lib/wake-lock.js";
import { isFoundation, STOCK } from "../../rules/piles.js";
import { createAnnouncer } from "./announcer.js";
import { Autoplay } from "./autoplay.js";
import { announceChange } from "./commentary.js";
import { createControls } from "./controls.js";
import { createIdleWarning } from "./idle-warning.js";
import { createMenus } from "./menus.js";
import { createNotices } from "./notices.js";
import { whyNotOffline } from "./offline.js";
import { createRivals } from "./rivals.js";
import { createScoreboard } from "./scoreboard.js";

/** @import { Mount } from "../../components/hooks.js" */
/** @import { Race, Seat } from "../../net/messages.js" */
/** @import { Position } from "../../net/prediction.js" */
/** @import { Change, Session } from "../../net/session.js" */
/** @import { Move } from "../../rules/moves.js" */

/**
 * What the parts of the screen share.
 * @typedef {object} Play
 * @property {Session & {race: Race, seat: Seat, position: Position}} session
 * @property {(text: string) => void} notify Show a short-lived message, and say it.
 * @property {(text: string) => void} announce Say it to screen readers alone.
 * @property {(reason: string) => void} refuse
 * @property {AbortSignal} signal Aborted when the screen goes.
 */

const TICK_MS = 200;
const DEALT_WITHIN_MS = 2000;

/** The session's seat must be racing. @type {Mount} */
export function mount(root, racing, signal) {
  const session = /** @type {Play["session"]} */ (racing);
  // The server's title names the racers, and a name may be taken away.
  setTitle(session.game.name);
  const announcer = createAnnouncer();
  const notices = createNotices();
  /** @type {Play} */
  const play = {
    session,
    signal,
    announce: announcer.say,
    notify(text) {
      notices.show(text);
      announcer.say(text);
    },
    refuse(reason) {
      play.notify(reason);
      sound("refused");
    },
  };

  /** @param {Move} move @param {boolean} [automatic] */
  function playMove(move, automatic = false) {
    const { table } = session.position;
    const command = /** @type {const} */ ({ type: "move", move, automatic });
    const obstacle = session.stalled && whyNotOffline(session.position, command);
    if (obstacle) return play.refuse(obstacle);
    if (!session.command(command)) return;
    if (!automatic) notices.hide();
    announcer.say(describeMove(table, move));
    if (isFoundation(table.game, move.target)) sound("home", table.piles[move.target].length);
    else sound(move.source === STOCK ? "draw" : "move");
    autoplay.follow();
  }

  const box = el("div.play-table");
  const deal = session.now() - (session.race.starts_at ?? 0) < DEALT_WITHIN_MS;
  const player = { ...play, table: () => session.position.table, play: playMove };
  const table = createPlayableBoard(box, player, { deal, signal });
  const autoplay = new Autoplay(play, (move) => playMove(move, true));
  const rivals = createRivals(play);
  const scoreboard = createScoreboard(play, rivals.place);
  const warning = createIdleWarning(play);
  const checkRole = watchRole(session, play.notify);
  const menus = createMenus(play);
  const controls = createControls(play, { menus, suggest: table.suggest });

  /** @type {Record<string, () => void>} */
  const shortcuts = {
    Z: controls.undo,
    U: controls.undo,
    F: controls.finish,
    H: controls.hint,
    S: () => play.notify(`${scoreboard.describe()} ${rivals.describe()}`),
    M: menus.openOptions,
  };

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.altKey || document.querySelector("dialog[open]") || !session.position) return;
    const key = keyOf(event);
    const chord = event.ctrlKey || event.metaKey;
    if (chord && key === "Z" && !event.shiftKey) controls.undo();
    else if (chord) return;
    else if (event.key === "?") menus.openHelp();
    else if (!table.press(event)) {
      if (event.repeat || !preferences.get("shortcuts") || !(key in shortcuts)) return;
      shortcuts[key]();
    }
    event.preventDefault();
  }

  function tick() {
    if (!session.position) return;
    rivals.update();
    scoreboard.update();
    warning.update();
    noteActivity(session);
    checkRole();
  }

  /** @param {Change} [change] */
  function update(change) {
    if (!session.position) return;
    screen.classList.toggle("left-handed", preferences.get("leftHanded"));
    table.update();
    controls.update();
    autoplay.update(change);
    tick();
    if (change) announceChange(play, change);
  }

  const screen = el(
    "div.play.felt",
    el("h1.visually-hidden", session.game.name),
    scoreboard.element,
    rivals.element,
    box,
    el("div.play-overlay.stack.gap-2.centred", notices.element, controls.offers, warning.element),
    controls.element,
    announcer.element,
  );
  root.append(screen, ...menus.dialogs);
  document.documentElement.classList.add("playing");
  onAbort(signal, () => document.documentElement.classList.remove("playing"));
  document.addEventListener("keydown", press, { signal });
  onAbort(signal, preferences.subscribe(update));
  every(TICK_MS, signal, tick);
  keepAwake(signal);
  update();
  announcer.say(deal ? `Go! ${session.game.name} is dealt.` : "You are back at your table.");

  return update;
}
