/** A race's page: one session, and on it whichever screen suits the race's state. */

import { mountChat } from "../components/chat/index.js";
import { noteCommitment } from "../components/commitment.js";
import { showConnectionState } from "../components/connection-banner.js";
import { noteSeat } from "../components/last-race.js";
import { missing, unloaded } from "../components/message-screen.js";
import { openSession } from "../components/page-session.js";
import { READY_AT_ONCE } from "../components/races.js";
import { accompany } from "../features/registry.js";
import { el, find, pageData, reducedMotion } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { replaceWith } from "../lib/site.js";

/** @import { Mount, Update } from "../components/hooks.js" */
/** @import { Change, LoadedSession } from "../net/session.js" */

const WIN_ANIMATION_MS = 1400;

/** @satisfies {Record<string, () => Promise<{mount: Mount}>>} */
const SCREENS = {
  lobby: () => import("../screens/lobby/index.js"),
  play: () => import("../screens/play/index.js"),
  spectate: () => import("../screens/spectate/index.js"),
  result: () => import("../screens/result/index.js"),
  cancelled: () => import("../screens/cancelled/index.js"),
  missing: async () => ({ mount: missing }),
};

const { race: raceId, game } = pageData();
const session = openSession(raceId, game);
const chat = mountChat(find("#chat"), session);

/** @type {keyof typeof SCREENS | null} */
let current = null;
/** @type {Update} */
let update;
let screenLife = new AbortController();
let celebrating = false;
/** The player came with Ready already pressed, and is the last one that the race waits for. */
let readying = false;
let accompanied = false;

function dueScreen() {
  const { race, seat, connectionState } = session;
  if (connectionState === "gone") return "missing";
  if (!race || celebrating) return current;
  if (race.status === "cancelled") return "cancelled";
  if (race.status === "finished") return "result";
  if (race.status === "countdown") return "lobby";
  // Skip the lobby if the race is about to start, since it would only flash.
  if (race.status === "waiting") return readying ? current : "lobby";
  return seat?.status === "racing" ? "play" : "spectate";
}

/** @param {Change} [change] */
async function showScreen(change) {
  const due = dueScreen();
  // A result and its replay are drawn once, but must not go on showing a name that was taken away.
  const outdated = due === "result" && change?.type === "renamed" && change.imposed;
  if (!due || (due === current && !outdated)) return update?.(change);
  current = due;
  const screen = await SCREENS[due]().catch((error) => {
    console.error(error);
    return { mount: unloaded };
  });
  if (dueScreen() !== due) return;
  screenLife.abort();
  screenLife = new AbortController();
  const old = find("#screen");
  chat.suit(due);
  // A screen that comes after another takes the focus, but not from somebody who is in the chat.
  const after = chat.hasFocus() ? undefined : old.dataset.screen;
  const root = el("div", { id: "screen", "data-screen": due, "data-after": after, tabindex: -1 });
  old.replaceWith(root);
  if (after) root.focus({ preventScroll: true });
  if (old.dataset.screen) scrollTo(0, 0);
  update = screen.mount(root, /** @type {LoadedSession} */ (session), screenLife.signal);
  update?.();
  // Fetch the next screen now, so that it shows at once, even if the server is down by then.
  if (due === "lobby") SCREENS.play().catch(() => {});
  if (due === "play" || due === "spectate") SCREENS.result().catch(() => {});
}

function celebrate() {
  if (current !== "play" || reducedMotion.matches) return;
  celebrating = true;
  setTimeout(() => {
    celebrating = false;
    showScreen();
  }, WIN_ANIMATION_MS);
}

function readyIfAsked() {
  if (location.hash !== READY_AT_ONCE) return;
  history.replaceState(null, "", location.pathname + location.search);
  const { race, seat } = session;
  if (race?.status !== "waiting" || !seat || seat.ready) return;
  session.send({ type: "ready" });
  readying = race.seats.filter(({ ready }) => ready).length === race.settings.seats - 1;
}

/** A lobby whose host has chosen other settings is cancelled, and names the one in its place. */
function followReplacement() {
  const { race } = session;
  if (race?.status !== "cancelled" || !race.rematch) return false;
  session.close();
  replaceWith(`/r/${race.rematch}#changed`);
  return true;
}

session.subscribe((change) => {
  if (change.type.startsWith("chat") || followReplacement()) return;
  if (["snapshot", "rejected", "left"].includes(change.type)) readying = false;
  if (change.type === "snapshot") {
    noteCommitment(change.race);
    readyIfAsked();
    if (!accompanied) accompany(/** @type {LoadedSession} */ (session));
    accompanied = true;
    if (session.seat?.time_ms === null) noteSeat(change.race);
  }
  if (change.type === "rejected") toast(change.message);
  // The play screen reports this itself, but only while it is shown.
  const playing = update && current === "play" && session.seat?.status === "racing";
  if (change.type === "rolled_back" && !playing) toast(change.reason);
  if (change.type === "seat_ended" && change.seat === session.you && change.status === "won") {
    celebrate();
  }
  showScreen(change);
});

showConnectionState(find("#link"), session);
document.addEventListener("player", () => session.reconnect());
