/** Before the start: take a seat, invite the others, get ready, count down. */

import { chooseBot } from "../../components/bot-dialog.js";
import { hosting, watchRole } from "../../components/host/role.js";
import { raceInvitation } from "../../components/invitation.js";
import { nameField } from "../../components/name-field.js";
import { nextGameButton } from "../../components/next-game.js";
import { addBot, isHost, joinRace } from "../../components/races.js";
import { rulesSummary } from "../../components/rules-summary.js";
import { caveatsOf, cutOffOf, termsOf } from "../../components/terms.js";
import { raceEyebrow, raceType } from "../../features/registry.js";
import { request } from "../../lib/api.js";
import { el, fill, setText } from "../../lib/dom.js";
import { actionButton, attempt, toast } from "../../lib/feedback.js";
import { every, onAbort } from "../../lib/lifetime.js";
import { goTo, setTitle } from "../../lib/site.js";
import { sound } from "../../lib/sound.js";
import { countdown } from "./countdown.js";
import { mayStartEarly, startEarly } from "./early-start.js";
import { openHostOptions } from "./host-options.js";
import { mayChooseBots, roster } from "./roster.js";
import { admission, freeSeats, lobbyFacts, lobbyStatus, ownReservation } from "./status.js";

/** @import { Mount } from "../../components/hooks.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

/** The address of a lobby that has replaced another ends in this. */
const CHANGED = "#changed";

/** @type {Mount} */
export function mount(root, session, signal) {
  const { game } = session;
  const isRematch = session.race.series.previous !== null;
  const sitOut = () => request("POST", `/races/${session.race.id}/leave`);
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
  const sit = actionButton("", () => joinRace(session.race));
  const start = actionButton("Start now", () => startEarly(session, signal));
  const bot = actionButton("Add a bot", askForBot, "quiet small");
  const rename = actionButton("Change name", startRenaming, "quiet small");
  const skip = actionButton("Sit this one out", sitOut, "quiet small");
  const leave = actionButton("Leave", giveUpSeat, "quiet small");
  const options = actionButton("Host options", offerHostOptions, "quiet small");
  const nextGame = nextGameButton(session.race);
  nextGame.classList.add("quiet", "small");
  const status = el("p.lobby-status.centred", { role: "status", tabindex: -1 });
  const facts = el("p.muted.small.centred.number.optional");
  const seats = roster(session, signal);
  const checkRole = watchRole(session, toast);
  const invite = raceInvitation(session.race, game.name);
  const counter = countdown(session, signal);
  const note = raceType(session.race).lobbyNote?.(session, signal);
  const noteLine = note && el("p.lobby-note.small.highlight.centred.optional", note);
  const lobby = el(
    "div.lobby.grid",
    heading(session, signal),
    el(
      "section.seating.stack.felt.gap-3.rounded",
      { "aria-label": "Starting grid" },
      [seats.element, facts, status, noteLine, form, sit, ready, start],
      el("div.more-starters", nextGame, bot, rename, skip, leave, options),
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
      await joinRace(session.race);
      if (renaming) session.send({ type: "sync" });
      renaming = false;
      refresh();
    });
  }

  async function askForBot() {
    chooseBot("Add a bot", (level) => addBot(session.race, level));
  }

  async function offerHostOptions() {
    openHostOptions(session, signal, { sitOut, leave: giveUpSeat });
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
    await sitOut();
    goTo("/");
  }

  /** Shows the controls that apply now. It also runs each second, since time allows an early start. */
  function refresh() {
    const [race, seat] = [session.race, session.seat];
    const focused = document.activeElement;
    seats.update();
    const entry = seat ? null : admission(race);
    const host = hosting(race);
    // The host and the last race's racers have a name already.
    const known = host || ownReservation(race) !== undefined;
    form.hidden = seat ? !renaming : entry !== "open" || known;
    sit.hidden = !known || (entry !== "open" && entry !== "held");
    sit.className = entry === "held" ? "button primary large" : "button";
    setText(sit, entry === "held" ? "Take my seat" : "Take a seat");
    setText(submit, seat ? "Save" : "Join");
    // Once pressed it stays in its place, or a double click would land on what moved up.
    ready.hidden = !seat || renaming;
    if (seat?.ready) ready.setAttribute("aria-disabled", "true");
    else ready.removeAttribute("aria-disabled");
    start.hidden = !mayStartEarly(session);
    const room = race.policy.seating === "open" && freeSeats(race) > 0;
    invite.hidden = !room || !(seat || isHost(race));
    bot.hidden = !room || !mayChooseBots(race, seat);
    rename.hidden = !seat || renaming;
    skip.hidden = entry !== "held" && !(seat && isRematch && !host);
    leave.hidden = !seat || host || race.policy.seating === "assigned";
    options.hidden = !host;
    nextGame.hidden = !host || !isRematch;
    lobby.hidden = race.status !== "waiting";
    setText(status, lobbyStatus(race, seat));
    status.classList.toggle("no-entry", !seat && !host && form.hidden && sit.hidden);
    setText(facts, lobbyFacts(race, session.now()));
    if (lobby.contains(focused) && focused?.closest("[hidden]")) {
      (ready.hidden ? status : ready).focus();
    }
  }

  every(1000, signal, refresh);
  onAbort(signal, () => {
    document.querySelector("dialog[open]")?.remove();
    setTitle(`${game.name}`);
  });

  return (change) => {
    const race = session.race;
    if (change?.type === "joined" && session.seat && document.hidden) sound("lead");
    checkRole();
    refresh();
    const readied = race.seats.filter((seat) => seat.ready).length;
    const here = race.seats.filter((seat) => !seat.away).length;
    setTitle(`${game.name}: ${here} here, ${readied} ready`);
    counter.update();
  };
}

/** @param {LoadedSession} session @param {AbortSignal} signal */
function heading(session, signal) {
  const { race, game } = session;
  const cutOff = cutOffOf(race);
  const changed = location.hash === CHANGED;
  if (changed) history.replaceState(null, "", location.pathname + location.search);
  return el(
    "header",
    el("p.eyebrow", seriesLink(race) ?? raceEyebrow(session, signal)),
    el("h1", game.name),
    changed && el("p.highlight.small", { role: "alert" }, "The host changed the settings."),
    el("p.muted.small", termsOf(race).join(" · ")),
    cutOff && el("p.muted.small", cutOff),
  );
}

/** Null for a race that stands alone. @param {Race} race */
function seriesLink({ series: { id, number, first_to }, settings }) {
  if (settings.seats === 1 || (number === 1 && !first_to)) return null;
  const goal = first_to && ` · first to ${first_to}`;
  return el("a", { href: `/s/${id}` }, `Race ${number}`, goal);
}
