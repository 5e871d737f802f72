/** The replay under a race's result, with what the server adds: links, practice and the review. */

import { embargoEnd, whenEmbargoEnds } from "../../components/embargo.js";
import { iconButton } from "../../components/icons.js";
import { visit } from "../../components/races.js";
import { runOf } from "../../components/report.js";
import { ApiError, request, requestAsPlayer } from "../../lib/api.js";
import { el, fill, setText } from "../../lib/dom.js";
import { actionButton, copy } from "../../lib/feedback.js";
import { weekdayAndTime } from "../../lib/format.js";
import { onAbort } from "../../lib/lifetime.js";
import { shareable } from "../../lib/links.js";
import { nameText } from "../../lib/names.js";
import { isWon } from "../../rules/table.js";
import { followFragment, fragmentOf, namesPosition } from "./links.js";
import { Playback } from "./playback.js";
import { createReview } from "./review.js";
import { lineOf, timelineOf } from "./timeline.js";
import { createViewer } from "./viewer.js";

/** @import { RaceReport } from "../../components/report.js" */
/** @import { LoadedSession } from "../../net/session.js" */
/** @import { Review } from "./review.js" */
/** @import { Timeline } from "./timeline.js" */

/** Browsers limit how often a page may change its address. */
const ADDRESS_SETTLES_MS = 400;

/** @param {HTMLElement} root @param {LoadedSession} session @param {RaceReport | null} report @param {AbortSignal} signal */
export function mount(root, session, report, signal) {
  const race = session.race;

  async function load() {
    fill(root, el("p.replay-absent.replay-loading.empty.muted", "Loading the replay…"));
    try {
      const [record, merits] = await Promise.all([
        request("GET", `/races/${race.id}/record`),
        request("GET", `/races/${race.id}/merits`),
      ]);
      if (signal.aborted) return;
      showReplay(root, session, timelineOf(session.game, record, merits), report, signal);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fill(root, absent("The replay did not load", error.message, actionButton("Try again", load)));
    }
  }

  function awaitEmbargo() {
    const when = weekdayAndTime(embargoEnd(race));
    const reason = `Others may still play this deal, and a replay would show them every card. It opens here on ${when}, your time.`;
    fill(root, absent("The replay is sealed for now", reason));
    whenEmbargoEnds(session, signal, load);
  }

  if (race.reveal) load();
  else awaitEmbargo();
}

/** @param {string} heading @param {string} reason @param {Element} [action] */
const absent = (heading, reason, action) =>
  el("section.replay-absent.empty", el("h2", heading), el("p.muted", reason), action);

/**
 * @param {HTMLElement} root @param {LoadedSession} session @param {Timeline} timeline
 * @param {RaceReport | null} report @param {AbortSignal} signal
 */
function showReplay(root, session, timeline, report, signal) {
  const { game, you } = session;
  const race = session.race;
  for (const run of timeline.runs) run.hurried = runOf(report, run.seat)?.hurried;
  const playback = new Playback(timeline, you);

  /** @param {{seat?: number, move?: number}} body */
  const practise = async (body) =>
    visit(await requestAsPlayer("POST", `/races/${race.id}/practice`, { body }), { ready: true });
  const fromHere = actionButton(
    "Play from here",
    () => practise({ seat: playback.run.seat, move: startingMove(playback) }),
    "small",
  );
  const stepBack = el("p.muted.small", { role: "status" });
  const hurried = el("p.muted.small", "This bot's last moves were fast-forwarded.");
  const notice = el("p.notice.prominent.small", { role: "alert", hidden: true });
  const practice = el(
    "div.replay-practice.row.gap-1",
    fromHere,
    actionButton("Try this deal", () => practise({}), "small"),
    stepBack,
  );
  const link = iconButton("link", "Copy a link to this position", () =>
    copy(shareable(race.url) + fragmentOf(playback), "Link to this position copied."),
  );
  const extras = {
    tools: [link],
    notice,
    aside: [hurried, createReview(race.id, playback, signal, showLine), practice],
  };

  let viewer = createViewer(playback, extras);
  viewer.openIn(root);
  onAbort(signal, () => viewer.close());

  /** @param {typeof viewer} next */
  function switchTo(next) {
    const before = viewer;
    viewer = next;
    viewer.openIn(root);
    before.close();
    viewer.element.focus({ preventScroll: true });
    viewer.element.scrollIntoView();
  }

  /** @param {Review} review */
  function showLine({ seat, winnable_after, line }) {
    const from = winnable_after ?? 0;
    playback.goTo(from);
    const solver = new Playback(lineOf(game, seat, playback.run.frames[from], line));
    solver.set({ faceUp: true });
    const back = actionButton(
      "Back",
      async () => switchTo(createViewer(playback, extras)),
      "small primary",
    );
    back.setAttribute("aria-label", "Back to the race");
    const origin = `${nameText(playback.run, timeline.runs)} stood ${from ? `after move ${from}` : "at the start"}`;
    const note = el(
      "div.review.small.row",
      el("p", `A win from where ${origin}. The solver knows the face-down cards, as no racer did.`),
      actionButton("Try it yourself", () => practise({ seat, move: from }), "small"),
    );
    switchTo(createViewer(solver, { title: "Winning line", tools: [back], aside: [note] }));
    solver.play();
  }

  function followAddress() {
    if (!namesPosition(location.hash)) return;
    const missing = followFragment(playback, location.hash);
    notice.hidden = !missing;
    setText(notice, missing);
    viewer.element.focus({ preventScroll: true });
    viewer.element.scrollIntoView();
  }
  let settling = 0;
  function describePosition() {
    const { run, move } = playback;
    fromHere.disabled = isWon(run.frames[move].table);
    const early = startingMove(playback) < move;
    setText(stepBack, early ? `“Play from here” starts just before move ${move}.` : "");
    hurried.hidden = !run.hurried;
  }
  describePosition();
  playback.subscribe((cause) => {
    describePosition();
    if (cause !== "set") notice.hidden = true;
    const untouched = playback.moment.seq === 0 && !location.hash;
    if (cause === "played" || untouched) return;
    clearTimeout(settling);
    settling = setTimeout(
      () => history.replaceState(null, "", fragmentOf(playback)),
      ADDRESS_SETTLES_MS,
    );
  }, signal);
  addEventListener("hashchange", followAddress, { signal });
  followAddress();
}

/** Practice from the move that lost the deal starts before it, where it can be won. @param {Playback} playback */
function startingMove({ run, move, reviews }) {
  const review = reviews.get(run.seat);
  return review?.outcome === "thrown_away" && review.lost_after === move ? move - 1 : move;
}
