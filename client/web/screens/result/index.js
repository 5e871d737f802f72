/** After the end: who came where, the way to the next race, the proof and the replay. */

import { awaitReport } from "../../components/report.js";
import { termsOf } from "../../components/terms.js";
import { nextRaceButtons, raceEyebrow, resultSections } from "../../features/registry.js";
import { el, fill, setText } from "../../lib/dom.js";
import { actionButton, copy } from "../../lib/feedback.js";
import { outageLength } from "../../lib/format.js";
import { shareable } from "../../lib/links.js";
import { setTitle } from "../../lib/site.js";
import { breakdown } from "./breakdown.js";
import { headlineOf } from "./headline.js";
import { createNextRace } from "./next-race.js";
import { proof } from "./proof.js";
import { hadLag, standingsTable } from "./standings.js";
import { seriesTally, seriesVerdict } from "./tally.js";

/** @import { Mount } from "../../components/hooks.js" */
/** @import { RaceReport } from "../../components/report.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { Game } from "../../rules/piles.js" */

/** @type {Mount} */
export function mount(root, session, signal) {
  const { game, you } = session;
  const race = session.race;

  const headline = el("h1", { tabindex: -1, "aria-describedby": "result-detail" });
  const detail = el("p.muted", { id: "result-detail" });
  const sections = el("div");
  const panel = el("div.panel.stack.gap-2");
  const nextRace = createNextRace(session, signal);
  const replay = el("div", { tabindex: -1 });
  const showReplay = async () => {
    replay.scrollIntoView();
    replay.focus({ preventScroll: true });
  };
  const header = el(
    "header.felt.rounded.stack.gap-2",
    el("p.eyebrow", `${game.name} · `, raceEyebrow(session, signal)),
    headline,
    detail,
    seriesVerdict(race),
    el(
      "div.row",
      nextRace.buttons,
      nextRaceButtons(race, you),
      race.reveal && actionButton("Replay", showReplay),
      actionButton("Copy link", () => copy(shareable(race.url))),
    ),
    nextRace.news,
    seriesTally(race, signal),
    sections,
  );

  awaitReport(race.id, signal, (report) => {
    const [title, sentence] = headlineOf(game, race, report, you);
    setTitle(`${title} · ${game.name}`);
    setText(headline, title);
    setText(detail, sentence);
    fill(panel, details(game, race, report, you));
    fill(sections, resultSections({ session, report, signal }));
    if (!header.isConnected) appear(report);
  });

  /** @param {RaceReport | null} report */
  async function appear(report) {
    fill(root, el("div.result.grid", header, panel), replay);
    // A screen reader reads the headline that takes the focus, and the detail that describes it.
    if (root.dataset.after) headline.focus({ preventScroll: true });
    // The replay is large, and the result should not wait for it.
    const viewer = await import("../replay/index.js").catch(() => null);
    if (signal.aborted) return;
    if (viewer) viewer.mount(replay, session, report, signal);
    else fill(replay, el("p.muted", "The replay did not load. Reload the page to see it."));
  }

  return nextRace.update;
}

/** @param {Game} game @param {Race} race @param {RaceReport | null} report @param {number | null} you */
function details(game, race, report, you) {
  const length = race.outage_ms ? ` of ${outageLength(race.outage_ms)}` : "";
  const cost = race.policy.rated ? "so it is not rated" : "and the clock ran on";
  const outage = `A server outage${length} ran into this race, ${cost}.`;
  const lag = "Times leave out the wait for the network, at the start and for each new card.";
  const hurried =
    "A bot is fast-forwarded once it can no longer change any person's place. Its time and " +
    "its bonus for time are better than it would have earned.";
  return [
    el("div.standings-box", standingsTable(game, race, report, you)),
    report?.runs.some((run) => run.hurried) && el("p.muted.small", hurried),
    race.standings?.some(hadLag) && el("p.muted.small", lag),
    report && breakdown(race, report, you),
    el("p.muted.small", termsOf(race).join(" · ")),
    race.interrupted && el("p.notice.small", outage),
    race.reveal && proof(race, race.reveal),
  ];
}
