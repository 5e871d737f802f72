/** After the end: who came where, the way to the next race, the proof and the replay. */

import { mount as mountLeague } from "../league/result.js";
import { requestAsPlayer } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { actionButton, copy } from "../lib/feedback.js";
import { linkTo } from "../site/invitation.js";
import { proof } from "../site/proof.js";
import { startAnother, startRace, takeSeat, visit } from "../site/races.js";
import { standingsTable, verdict } from "../site/standings.js";
import { kindOf, termsOf } from "../site/terms.js";

/** @import { Race, Standing } from "./messages.js" */
/** @import { Session } from "./session.js" */

/** @param {HTMLElement} root @param {Session} session */
export function mount(root, session) {
  const { game, you } = session;
  const race = /** @type {Race} */ (session.race);
  const standings = race.standings ?? [];
  const [headline, detail] = verdict(race, standings, you);
  document.title = `${headline} · ${game.name} · Samedeal`;

  const leagueBox = el("div");
  const news = el("p", { class: "rematch-news", role: "status" });
  const onward = el("span");
  const replay = el("div", { tabindex: -1 });
  const showReplay = async () => {
    replay.scrollIntoView();
    replay.focus({ preventScroll: true });
  };
  const header = el(
    "header",
    { class: "felt" },
    el("p", { class: "eyebrow" }, `${game.name} · ${kindOf(race)}`),
    el("h1", {}, headline),
    el("p", { class: "muted" }, detail),
    news,
    el(
      "div",
      { class: "row" },
      onward,
      race.reveal && actionButton("Replay", showReplay),
      actionButton("Copy link", () => copy(linkTo(race))),
    ),
    leagueBox,
  );
  fill(root, el("div", { class: "result" }, header, details(race, standings, you)), replay);

  const league = mountLeague(leagueBox, session);
  // The replay is large, and the result should not wait for it.
  const viewer = import("../replay/viewer.js").then(({ mount }) => mount(replay, session));

  /** @type {string | null | undefined} */
  let rematchShown;
  return {
    update() {
      const { rematch } = /** @type {Race} */ (session.race);
      if (rematch === rematchShown) return;
      rematchShown = rematch;
      fill(news, rematch && you !== null && "There is a rematch.");
      // A racer's button stays as it is, and so keeps the focus.
      if (you === null || !onward.firstChild) fill(onward, wayOn(race, you, rematch));
    },
    unmount() {
      league.unmount();
      viewer.then(({ unmount }) => unmount());
    },
  };
}

/** @param {Race} race @param {Standing[]} standings @param {number | null} you */
function details(race, standings, you) {
  const outage = "A server outage ran into this race, so it is not rated.";
  return el(
    "div",
    { class: "panel" },
    el("div", { class: "standings-box" }, standingsTable(race, standings, you)),
    el("p", { class: "muted small" }, termsOf(race).join(" · ")),
    race.interrupted && el("p", { class: "notice small" }, outage),
    race.reveal && proof(race, race.reveal),
  );
}

/** @param {Race} race @param {number | null} you @param {string | null} rematch */
function wayOn(race, you, rematch) {
  if (you === null && rematch) {
    return el("a", { class: "button primary", href: `/r/${rematch}` }, "Follow the rematch");
  }
  if (you === null || race.kind === "daily" || race.kind === "ghost") {
    return actionButton("Race a friend", () => startRace({ game: race.game }), "primary");
  }
  if (race.settings.seats === 1)
    return actionButton("New deal", () => startAnother(race), "primary");
  return actionButton("Rematch", () => playRematch(race), "primary");
}

/** @param {Race} race */
async function playRematch(race) {
  /** @type {Race} */
  const next = await requestAsPlayer("POST", `/races/${race.id}/rematch`);
  const onlyBots = race.seats.filter(({ level }) => !level).length === 1;
  await (next.status === "waiting" ? takeSeat(next, { ready: onlyBots }) : visit(next));
}
