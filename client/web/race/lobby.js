/** Before the start: take a seat, invite the others, get ready, count down. */

import { playerId, request, requestAsPlayer } from "../lib/api.js";
import { el, fill, setText } from "../lib/dom.js";
import { actionButton, attempt, toast } from "../lib/feedback.js";
import { nameText } from "../lib/names.js";
import { chooseBot } from "../site/bots.js";
import { countdown } from "../site/countdown.js";
import { invitation } from "../site/invitation.js";
import { nameField } from "../site/naming.js";
import { addBot } from "../site/races.js";
import { roster } from "../site/roster.js";
import { caveatsOf, kindOf, termsOf } from "../site/terms.js";

/** @import { Race } from "./messages.js" */
/** @import { Change, Session } from "./session.js" */

const EARLY_START_AFTER_MS = 60_000;

/** @param {HTMLElement} root @param {Session} session */
export function mount(root, session) {
  const { game } = session;
  const current = () => /** @type {Race} */ (session.race);
  const path = `/races/${current().id}`;
  let renaming = false;
  let seatBefore = session.you;

  const name = nameField();
  const submit = el("button", { class: "button primary large" });
  const form = el("form", { class: "entry", onsubmit: enter }, name.element, submit);
  const ready = actionButton("Ready", async () => session.send({ type: "ready" }), "primary large");
  const start = actionButton("Start now", async () => session.send({ type: "start" }));
  const bot = actionButton("Add a bot", askForBot, "quiet small");
  const rename = actionButton("Change name", startRenaming, "quiet small");
  const leave = actionButton("Leave", giveUpSeat, "quiet small");
  const status = el("p", { class: "lobby-status", role: "status", tabindex: -1 });
  const seats = el("ol", { class: "roster", "aria-label": "Racers", tabindex: 0 });
  const invite = invitation(current(), game.name);
  const counter = countdown(session);
  const lobby = el(
    "div",
    { class: "lobby" },
    heading(current(), game),
    el(
      "section",
      { class: "grid felt", "aria-label": "Starting grid" },
      [seats, status, form, ready, start],
      el("div", { class: "more-starters" }, bot, rename, leave),
    ),
    invite,
    el("p", { class: "caveats muted small" }, caveatsOf(current()).join(" ")),
  );
  fill(root, lobby, counter.element);

  /** @param {SubmitEvent} event */
  function enter(event) {
    event.preventDefault();
    attempt(submit, async () => {
      await name.save();
      await requestAsPlayer("POST", `${path}/join`);
      if (renaming) session.send({ type: "sync" });
      renaming = false;
      refresh();
    });
  }

  async function askForBot() {
    chooseBot("Add a bot", (level) => addBot(current(), level));
  }

  async function startRenaming() {
    renaming = true;
    refresh();
    name.input.focus();
  }

  async function giveUpSeat() {
    await request("POST", `${path}/leave`);
    location.assign("/");
  }

  /** Shows what applies now. It also runs by the clock, which alone allows an early start. */
  function refresh() {
    const [race, seat] = [current(), session.seat];
    const focused = document.activeElement;
    const open = race.kind === "friendly" && race.seats.length < race.settings.seats;
    form.hidden = seat ? !renaming : !open;
    setText(submit, seat ? "Save" : "Join");
    ready.hidden = !seat || seat.ready || renaming;
    start.hidden = !mayStartEarly(session, race);
    bot.hidden = !open || !(seat || race.creator === playerId());
    rename.hidden = !seat || renaming;
    leave.hidden = !seat;
    invite.hidden = !open || (!seat && race.creator !== playerId());
    lobby.hidden = race.status !== "waiting";
    setText(status, situation(race, session.you));
    if (lobby.contains(focused) && focused?.closest("[hidden]")) {
      (ready.hidden ? status : ready).focus();
    }
  }

  const ticker = setInterval(refresh, 1000);
  return {
    /** @param {Change} [change] */
    update(change) {
      const race = current();
      if (change?.type === "countdown" && change.dropped.includes(seatBefore ?? -1)) {
        toast("The others have started without you. You can watch.");
      }
      seatBefore = session.you;
      fill(seats, roster(race, session.you));
      refresh();
      const readied = race.seats.filter((seat) => seat.ready).length;
      document.title = `${game.name}: ${race.seats.length} here, ${readied} ready · Samedeal`;
      counter.update();
    },
    unmount() {
      clearInterval(ticker);
      counter.stop();
      document.querySelector("dialog[open]")?.remove();
      document.title = `${game.name} · Samedeal`;
    },
  };
}

/** @param {Race} race @param {Session["game"]} game */
function heading(race, game) {
  return el(
    "header",
    {},
    el("p", { class: "eyebrow" }, kindOf(race)),
    el(
      "div",
      { class: "row spread" },
      el("h1", {}, game.name),
      el("a", { href: `/rules/${game.id}`, target: "_blank" }, "How to play"),
    ),
    el("p", { class: "muted small" }, termsOf(race).join(" · ")),
  );
}

/** Not offered to a racer who would be left out by it. @param {Session} session @param {Race} race */
function mayStartEarly(session, race) {
  const { seat } = session;
  const readied = race.seats.filter((each) => each.ready).length;
  if (race.kind !== "friendly" || (seat && !seat.ready)) return false;
  if (race.creator === playerId()) return readied > 0;
  return session.now() - (seat?.ready_at ?? Infinity) >= EARLY_START_AFTER_MS;
}

/** @param {Race} race @param {number | null} you */
function situation({ seats, settings, kind }, you) {
  const own = seats.find(({ seat }) => seat === you);
  const free = settings.seats - seats.length;
  const late = seats.filter((seat) => !seat.ready);
  if (!own && (!free || kind !== "friendly")) {
    return "This race is full. Stay here, and you will watch it when it starts.";
  }
  if (!own) return "Everybody gets the same cards. First one home wins.";
  if (!own.ready && settings.seats === 1) return "The clock starts when you do.";
  if (!own.ready) return "It starts when every seat is taken and ready.";
  if (free) return `Waiting for ${free === 1 ? "one more racer" : `${free} more racers`}.`;
  return `Waiting for ${late.length === 1 ? nameText(late[0], seats) : `${late.length} racers`}.`;
}
