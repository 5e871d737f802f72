/** Before the start: take a seat, invite the others, get ready, count down. */

import { chooseBot } from "../../components/bot-dialog.js";
import { addBot } from "../../components/races.js";
import { rulesSummary } from "../../components/rules-summary.js";
import { caveatsOf, cutOffOf, termsOf } from "../../components/terms.js";
import { raceTitle, raceType } from "../../features/registry.js";
import { playerId, request, requestAsPlayer } from "../../lib/api.js";
import { el, fill, setText } from "../../lib/dom.js";
import { actionButton, attempt } from "../../lib/feedback.js";
import { every, onAbort } from "../../lib/lifetime.js";
import { sound } from "../../lib/sound.js";
import { countdown } from "./countdown.js";
import { invitation } from "./invitation.js";
import { nameField } from "./name-field.js";
import { lobbyStatus, seatItems, showSignals } from "./seats.js";

/** @import { Mount } from "../../components/hooks.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */
/** @import { Game } from "../../rules/piles.js" */

const EARLY_START_AFTER_MS = 60_000;

/** @type {Mount} */
export function mount(root, session, signal) {
  const { game } = session;
  const path = `/races/${session.race.id}`;
  const involved = () => Boolean(session.seat) || madeByMe(session.race);
  /** @param {{player: string}} bot */
  const removeBot = ({ player }) => request("DELETE", `${path}/bots/${player}`);
  let renaming = false;

  const name = nameField();
  const submit = el("button.button.primary.large");
  const form = el(
    "form.entry.line",
    { onsubmit: enter, onkeydown: cancelByEscape },
    name.element,
    submit,
  );
  const ready = actionButton("Ready", async () => session.send({ type: "ready" }), "primary large");
  const start = actionButton("Start now", async () => session.send({ type: "start" }));
  const bot = actionButton("Add a bot", askForBot, "quiet small");
  const rename = actionButton("Change name", startRenaming, "quiet small");
  const leave = actionButton("Leave", giveUpSeat, "quiet small");
  const status = el("p.lobby-status.centred", { role: "status", tabindex: -1 });
  const seats = el("ol.roster.full-names", { "aria-label": "Racers", tabindex: 0 });
  const invite = invitation(session.race, game.name);
  const counter = countdown(session, signal);
  const note = raceType(session.race).lobbyNote?.(session);
  const noteLine = note && el("p.lobby-note.small.highlight.centred.optional", note);
  const lobby = el(
    "div.lobby.grid",
    heading(session.race, game),
    el(
      "section.seating.stack.felt.gap-3.rounded",
      { "aria-label": "Starting grid" },
      [seats, status, noteLine, form, ready, start],
      el("div.more-starters", bot, rename, leave),
    ),
    invite,
    rulesSummary(game),
    el(
      "footer.row.spread",
      el("p.muted.small", caveatsOf(session.race).join(" ")),
      actionButton("Stream overlay", offerOverlay, "quiet small"),
    ),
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
    chooseBot("Add a bot", (level) => addBot(session.race, level));
  }

  async function offerOverlay() {
    (await import("../../components/overlay-dialog.js")).offerOverlay(session);
  }

  async function startRenaming() {
    renaming = true;
    name.reset();
    refresh();
    name.input.focus();
  }

  /** @param {KeyboardEvent} event */
  function cancelByEscape({ key }) {
    if (key !== "Escape") return;
    renaming = false;
    refresh();
  }

  async function giveUpSeat() {
    await request("POST", `${path}/leave`);
    location.assign("/");
  }

  /** Shows the controls that apply now. It also runs each second, since time allows an early start. */
  function refresh() {
    const [race, seat] = [session.race, session.seat];
    const focused = document.activeElement;
    const open = race.policy.seating === "open" && race.seats.length < race.settings.seats;
    form.hidden = seat ? !renaming : !open;
    setText(submit, seat ? "Save" : "Join");
    // Once pressed it stays in its place, or a double click would land on what moved up.
    ready.hidden = !seat || renaming;
    if (seat?.ready) ready.setAttribute("aria-disabled", "true");
    else ready.removeAttribute("aria-disabled");
    start.hidden = !mayStartEarly(session, race);
    invite.hidden = !open || !involved();
    bot.hidden = invite.hidden || !race.policy.bots;
    rename.hidden = !seat || renaming;
    leave.hidden = !seat;
    lobby.hidden = race.status !== "waiting";
    setText(status, lobbyStatus(race, session.you));
    if (lobby.contains(focused) && focused?.closest("[hidden]")) {
      (ready.hidden ? status : ready).focus();
    }
  }

  every(1000, signal, refresh);
  onAbort(signal, () => {
    document.querySelector("dialog[open]")?.remove();
    document.title = `${game.name} · Samedeal`;
  });

  return (change) => {
    const race = session.race;
    // These come at any time, and a new list would take the focus from its buttons.
    if (change?.type === "round_trips") return showSignals(seats, race);
    if (change?.type === "joined" && session.seat && document.hidden) sound("lead");
    fill(seats, seatItems(race, session.you, involved() ? removeBot : null));
    refresh();
    const readied = race.seats.filter((seat) => seat.ready).length;
    const here = race.seats.filter((seat) => !seat.away).length;
    document.title = `${game.name}: ${here} here, ${readied} ready · Samedeal`;
    counter.update();
  };
}

/** @param {Race} race @param {Game} game */
function heading(race, game) {
  const cutOff = cutOffOf(race);
  return el(
    "header",
    el("p.eyebrow", raceTitle(race)),
    el("h1", game.name),
    el("p.muted.small", termsOf(race).join(" · ")),
    cutOff && el("p.muted.small", cutOff),
  );
}

/** @param {Race} race */
const madeByMe = ({ creator }) => creator !== null && creator === playerId();

/**
 * Not offered to a racer who would be left out by it, or who has nobody to race yet.
 * @param {LoadedSession} session @param {Race} race
 */
function mayStartEarly(session, race) {
  const { seat } = session;
  const readied = race.seats.filter((each) => each.ready).length;
  if (race.policy.start !== "early" || race.seats.length < 2 || (seat && !seat.ready)) return false;
  if (madeByMe(race)) return readied > 0;
  return session.now() - (seat?.ready_at ?? Infinity) >= EARLY_START_AFTER_MS;
}
