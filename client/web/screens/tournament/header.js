/** The top of a tournament's page: what it is, what happens next, and the viewer's own buttons. */

import { liveDialog } from "../../components/live-dialog.js";
import { nameField } from "../../components/name-field.js";
import { mayComeBack, nextStep } from "../../components/tournament/next-step.js";
import { RaceCall } from "../../components/tournament/race-call.js";
import {
  countdownText,
  formatOf,
  isOver,
  openRaces,
  takesEntrants,
} from "../../components/tournament/words.js";
import { playerId, requestAsPlayer } from "../../lib/api.js";
import { el, setText } from "../../lib/dom.js";
import { onSubmit } from "../../lib/feedback.js";
import { plural } from "../../lib/format.js";
import { every } from "../../lib/lifetime.js";
import { nameElement } from "../../lib/names.js";
import { redraw } from "../../lib/redraw.js";
import { setTitle } from "../../lib/site.js";
import { command } from "./parts.js";

/** @import { Tournament } from "../../net/tournament-view.js" */

const TICK_MS = 250;

/** @param {() => Tournament} current @param {() => number} now @param {AbortSignal} signal */
export function header(current, now, signal) {
  const call = new RaceCall(show);
  const about = el("div.stack.gap-1");
  const sentence = el("p", { role: "status" });
  const timer = el("strong.number", { role: "timer" });
  const buttons = el("div.row.optional", { tabindex: -1 });
  const name = nameField();
  // The organiser need not play, and has Start for a main button.
  const organiser = current().organiser.player === playerId();
  const join = organiser ? el("button.button", "Play too") : el("button.button.primary", "Join");
  const joinForm = el(
    "form.cup-join.stack.gap-2",
    el("div.line", name.element, join),
    el("p.notice.bad", { role: "alert", hidden: true }),
  );
  const next = el(
    "div.cup-next.stack.gap-3",
    { tabindex: -1 },
    el("div.line.spread.gap-3", sentence, timer),
    joinForm,
    buttons,
  );
  const element = el("header.cup-head.felt.rounded", about, next);

  /** @param {string} path */
  const ask = (path) => requestAsPlayer("POST", `/tournaments/${current().id}/${path}`);
  onSubmit(joinForm, async () => {
    await name.save();
    await ask("join");
    next.focus({ preventScroll: true });
  });
  every(TICK_MS, signal, tell);

  function show() {
    const t = current();
    call.follow(t.you?.standing.status === "in" ? t.you.race : null);
    redraw(
      about,
      el("p.eyebrow", formatOf(t)),
      el("h1", el("bdi", t.name)),
      el(
        "p.muted.small",
        `${plural(t.round ? t.rows : t.entrants, "entrant")} · run by `,
        nameElement({ ...t.organiser, seat: 0 }),
      ),
    );
    joinForm.hidden = t.you !== null || !takesEntrants(t);
    if (call.leavesAt !== null && !next.dataset.calling)
      element.scrollIntoView({ block: "nearest" });
    next.dataset.calling = call.leavesAt === null ? "" : "yes";
    redraw(buttons, ownButtons(t, call));
    tell();
  }

  function tell() {
    const t = current();
    const { text, at } = nextStep(t, { organiser, seat: call.seat, now: now() });
    const leaving =
      call.leavesAt === null
        ? null
        : Math.max(1, Math.ceil((call.leavesAt - performance.now()) / 1000));
    const left = leaving ? `${leaving}` : at ? countdownText(at - now()) : "";
    setText(sentence, leaving ? "Your race is ready. Taking you there…" : text);
    setText(timer, left);
    timer.hidden = !left;
    const news = call.seat && call.needed ? "▶ Your race is ready · " : left && `${left} · `;
    setTitle(`${news}${t.name}`);
  }

  function withdraw() {
    const t = current();
    const knockout = t.format === "knockout" && t.round > 0;
    if (!knockout && !t.you?.in_round) return ask("withdraw");
    const cost = knockout
      ? "You forfeit a match that is waiting for you, and the next too unless you come back first."
      : "You lose your seat if your race has not started. Your points stay, and you can come back.";
    const applies = () => current().you?.standing.status === "in" && !isOver(current());
    return liveDialog(
      {
        title: "Withdraw?",
        content: [el("p", cost)],
        confirm: ["Withdraw", () => ask("withdraw"), "danger"],
        dismiss: "Stay in",
        applies,
      },
      signal,
    );
  }

  return {
    element,
    show,
    actions: { withdraw, comeBack: () => ask("join"), stay: () => call.stay() },
  };
}

/** @param {Tournament} t @param {RaceCall} call */
function ownButtons(t, call) {
  if (isOver(t)) return [el("a.button", { href: `/t/new?from=${t.id}` }, "Run it again")];
  const { standing, race } = t.you ?? {};
  const open = openRaces(t);
  const watched = race ?? open[0]?.id;
  const leaving = call.leavesAt !== null;
  const watch = race ? "Watch your race" : open.length > 1 ? "Watch a race" : "Watch the race";
  return [
    mayComeBack(t) && command("comeBack", "Come back", "primary"),
    call.needed
      ? el("a.button.primary", { href: `/r/${race}` }, "Go to your race")
      : watched && el("a.button", { href: `/r/${watched}` }, watch),
    leaving && command("stay", "Stay here"),
    !leaving && standing?.status === "in" && !standing.out && command("withdraw", "Withdraw"),
  ];
}
