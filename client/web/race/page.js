/** A race's page: one session, and on it whichever screen suits the race's state. */

import { el, fill, find, pageData } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { noteCommitment } from "../site/commitment.js";
import { missing, unloaded } from "../site/dead-ends.js";
import { READY_AT_ONCE } from "../site/races.js";
import { noteSeat } from "../site/unfinished.js";
import { Session } from "./session.js";

/** @import { Change } from "./session.js" */
/** @typedef {{update(change?: Change): void, unmount(): void}} Mounted */
/** @typedef {{mount(root: HTMLElement, session: Session): Mounted}} Screen */

const WIN_ANIMATION_MS = 1400;
const BLIP_MS = 1000;

/** @satisfies {Record<string, () => Promise<Screen>>} */
const SCREENS = {
  lobby: () => import("./lobby.js"),
  play: () => import("./play.js"),
  spectate: () => import("../watch/spectate.js"),
  result: () => import("./result.js"),
  cancelled: () => import("../site/cancelled.js"),
  missing: async () => missing,
};

const { race: raceId, game } = pageData();
const session = new Session(raceId, game);

/** @type {keyof typeof SCREENS | null} */
let current = null;
/** @type {Mounted | null} */
let mounted = null;
let celebrating = false;
/** The player came with Ready already pressed, and is the last one that the race waits for. */
let readying = false;
let seated = false;
let blipTimer = 0;

function dueScreen() {
  const { race, seat, link } = session;
  if (link === "gone") return "missing";
  if (!race || celebrating) return current;
  if (race.status === "cancelled") return "cancelled";
  if (race.status === "finished") return "result";
  if (race.status === "countdown") return "lobby";
  // A lobby that the player is about to pass straight through would only flash by.
  if (race.status === "waiting") return readying ? current : "lobby";
  return seat?.status === "racing" ? "play" : "spectate";
}

/** @param {Change} [change] */
async function showScreen(change) {
  const due = dueScreen();
  if (due === current || !due) return mounted?.update(change);
  current = due;
  const screen = await SCREENS[due]().catch((error) => {
    console.error(error);
    return unloaded;
  });
  if (dueScreen() !== due) return;
  mounted?.unmount();
  const old = find("#screen");
  const after = old.dataset.screen;
  const root = el("div", { id: "screen", "data-screen": due, "data-after": after, tabindex: -1 });
  old.replaceWith(root);
  if (after) {
    root.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  mounted = /** @type {Screen} */ (screen).mount(root, session);
  mounted.update();
  // Fetched now, the next screen is there on time, and even if the server is not.
  if (due === "lobby") SCREENS.play().catch(() => {});
  if (due === "play" || due === "spectate") SCREENS.result().catch(() => {});
}

function celebrate() {
  if (current !== "play" || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  celebrating = true;
  setTimeout(() => {
    celebrating = false;
    showScreen();
  }, WIN_ANIMATION_MS);
}

/** Most drops heal within a moment, and those are not worth a racer's glance. */
function showLink() {
  const banner = find("#link");
  if (session.link === "open" || session.link === "gone") {
    clearTimeout(blipTimer);
    blipTimer = 0;
    fill(banner);
  } else if (session.link === "lost") {
    blipTimer ||= setTimeout(() => {
      const comfort = current === "play" ? " Your place is kept." : "";
      fill(banner, el("p", {}, el("strong", {}, "Connection lost."), ` Reconnecting…${comfort}`));
    }, BLIP_MS);
  }
}

function readyIfAsked() {
  if (location.hash !== READY_AT_ONCE) return;
  history.replaceState(null, "", location.pathname + location.search);
  const { race, seat } = session;
  if (race?.status !== "waiting" || !seat || seat.ready) return;
  session.send({ type: "ready" });
  readying = race.seats.filter(({ ready }) => ready).length === race.settings.seats - 1;
}

session.subscribe((change) => {
  if (change.type === "link") showLink();
  if (["snapshot", "rejected", "left"].includes(change.type)) readying = false;
  if (change.type === "snapshot") {
    noteCommitment(change.race);
    readyIfAsked();
    if (seated && !session.seat && change.race.starts_at) toast("The race started without you.");
    seated = Boolean(session.seat);
    if (session.seat?.time_ms === null) noteSeat(change.race);
  }
  if (change.type === "rejected") toast(change.message);
  if (change.type === "seat_ended" && change.seat === session.you && change.status === "won") {
    celebrate();
  }
  showScreen(change);
});

document.addEventListener("player", () => session.reconnect());
