/** A race in progress, for spectators and for racers whose run has ended. */

import { createBoardGrid } from "../../components/board-grid.js";
import { noteActivity } from "../../components/host/idleness.js";
import { whyNotRacing, whyRunEnded } from "../../components/host/outcomes.js";
import { iconButton } from "../../components/icons.js";
import { mayBeBeaten } from "../../components/lag.js";
import { createLiveStandings } from "../../components/live-standings.js";
import { offerOverlay } from "../../components/overlay-dialog.js";
import { timing } from "../../components/race-clock.js";
import { byPlace } from "../../components/racers.js";
import { nextRaceButtons, raceEyebrow, raceType } from "../../features/registry.js";
import { el, fill, setText } from "../../lib/dom.js";
import { copy } from "../../lib/feedback.js";
import { plural, raceTime } from "../../lib/format.js";
import { every, onAbort } from "../../lib/lifetime.js";
import { shareable } from "../../lib/links.js";
import { nameText } from "../../lib/names.js";
import { setTitle } from "../../lib/site.js";
import { createCommentary } from "./commentary.js";
import { hostBar } from "./host-bar.js";

/** @import { Mount } from "../../components/hooks.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

const TICK_MS = 250;
/** The boards on show change at most this often, even if the lead changes faster. */
const RESELECT_EVERY_MS = 4000;
/** A sealed race of up to this many racers has room to draw each one's cards home. */
const MOST_PACKS = 3;
const FOLLOWING = "Following the leaders who are still playing. Pick anybody to watch.";

/** @type {Mount} */
export function mount(root, session, signal) {
  const { game } = session;
  const sealed = whySealed(session.race);
  /** @type {Map<number, string | null>} Each seat's last move. */
  const marks = new Map();
  /** @type {number | null} */
  let picked = null;
  let enlarged = false;
  /** @type {{order: number[], at: number}} */
  let selection = { order: [], at: -Infinity };
  let frame = 0;

  const boards = sealed ? null : createBoardGrid(game, { onPick: pick, onEnlarge: enlarge });
  const withPack = session.race.seats.length <= MOST_PACKS;
  const standings = createLiveStandings(game, sealed ? { withPack } : { onPick: pick });
  const commentary = createCommentary(game);
  const header = createHeader(session, signal);
  const ownResult = el("p.own-result.notice.prominent", { role: "status", tabindex: -1 });
  const hint = el("p.spectate-hint.muted.small.optional");
  const isMatch = session.race.rated && session.race.policy.follows === "new_opponent";
  const nextButtons = isMatch ? nextRaceButtons(session.race, session.you) : [];
  if (sealed) standings.element.tabIndex = 0;
  fill(
    root,
    el(
      "div",
      { class: `spectate felt rounded grid ${sealed ? "sealed" : ""}` },
      el(
        "div.spectate-view",
        header.element,
        ownResult,
        nextButtons,
        raceType(session.race).watchingNote?.(session, signal),
        hostBar(session, signal),
        boards?.element,
      ),
      el("div.spectate-side", hint, standings.element, commentary.element),
    ),
  );
  setTitle(`${game.name}, live`);
  // A status that comes with its screen is not read out, so it takes the focus instead.
  setText(ownResult, describeOwnResult(session));
  if (root.dataset.after && ownResult.textContent) ownResult.focus({ preventScroll: true });

  /** If every board is shown already, picking one enlarges it. @param {number} seat */
  function pick(seat) {
    picked = picked === seat ? null : seat;
    enlarged = picked !== null && (enlarged || !boards?.crowded());
    draw();
    boards?.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} seat */
  function enlarge(seat) {
    enlarged = !enlarged;
    picked = enlarged || boards?.crowded() ? seat : null;
    draw();
  }

  function draw() {
    const [race, now] = [session.race, session.now()];
    const racers = byPlace(race.seats).map((racer) => ({
      ...racer,
      mark: marks.get(racer.seat),
      noWin: mayBeBeaten(race, racer, now),
    }));
    if (now - selection.at >= RESELECT_EVERY_MS)
      selection = { order: racers.map(({ seat }) => seat), at: now };
    const favourites = stillPlaying(selection.order, race);
    boards?.show({ racers, favourites, picked, enlarged, animate: true });
    standings.show(racers, { picked, you: session.you });
    commentary.follow(racers, now - (race.starts_at ?? now), race.host?.idled);
    header.update();
    setText(ownResult, describeOwnResult(session));
    const following = boards?.crowded() ? FOLLOWING : "";
    setText(hint, sealed ?? following);
  }

  function drawSoon() {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      draw();
    });
  }

  every(TICK_MS, signal, drawSoon);
  onAbort(signal, () => {
    cancelAnimationFrame(frame);
    boards?.destroy();
  });

  return (change) => {
    // A warning can come and be answered between two ticks.
    noteActivity(session);
    if (change?.type === "snapshot") marks.clear();
    if (change?.type === "moved") marks.set(change.seat, change.move);
    if (change?.type === "undone" || change?.type === "seat_ended") marks.delete(change.seat);
    drawSoon();
  };
}

/** The title, the clock, the number watching and the tools. @param {LoadedSession} session @param {AbortSignal} signal */
function createHeader(session, signal) {
  const [time, note] = [el("strong", { role: "timer" }), el("span")];
  const clock = el("p.spectate-clock.number", time, " ", note);
  const watching = el("span");
  const fullScreen = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : element.closest(".spectate")?.requestFullscreen();
  /** @type {HTMLElement} */
  const element = el(
    "header.spectate-bar",
    el(
      "div",
      el("h1", session.game.name),
      el("p.muted.small", el("span", raceEyebrow(session, signal), " · "), watching),
    ),
    clock,
    el(
      "div.spectate-tools",
      iconButton("link", "Copy link", () => copy(shareable(session.race.url))),
      iconButton("stream", "Stream overlay", () => offerOverlay(session)),
      document.fullscreenEnabled && iconButton("screen", "Full screen", fullScreen),
    ),
  );
  return {
    element,
    update() {
      const reading = timing(session.race, session.now());
      setText(time, reading.time);
      setText(note, reading.note);
      clock.classList.toggle("hurry", Boolean(reading.hurry));
      setText(watching, `${session.race.watching} watching`);
    },
  };
}

/** @param {Race} race */
function whySealed({ settings, embargo_until }) {
  if (embargo_until !== null) return "Others may still play this deal, so its cards stay hidden.";
  return settings.watch === "sealed" ? "The boards are sealed until the race ends." : null;
}

/** Drops the seats that have ended, unless all have. @param {number[]} order @param {Race} race */
function stillPlaying(order, { seats }) {
  const racing = new Set(seats.filter(({ status }) => status === "racing").map(({ seat }) => seat));
  return racing.size ? order.filter((seat) => racing.has(seat)) : order;
}

/** @param {LoadedSession} session */
function describeOwnResult(session) {
  const { race, seat: own } = session;
  const racing = race.seats.filter(({ status }) => status === "racing");
  if (!own) return whyNotRacing(race);
  if (!racing.length) return "";
  const others = racing.length > 1 ? `${racing.length} racers` : nameText(racing[0], race.seats);
  const [time, points] = [raceTime(own.time_ms ?? 0), plural(own.score, "point")];
  if (own.status === "stopped") {
    return `${whyRunEnded(race, own.seat) || `You stopped on ${points}.`} Waiting for ${others}.`;
  }
  if (own.status === "timed_out") {
    return `Your time is up, on ${points}. Waiting for ${others}, with time given back for lag.`;
  }
  if (own.place > 1) return `You got home in ${time}. Waiting for ${others}.`;
  if (mayBeBeaten(race, own, session.now())) {
    return `You got home in ${time}. With time given back for lag, that can still be beaten.`;
  }
  return `You won in ${time}. Waiting for ${others}.`;
}
