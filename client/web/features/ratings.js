/** The league's part of a result: ratings, a place on the day's board, a ghost, and what next. */

import { ApiError, request } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { ordinal, signed } from "../lib/format.js";
import { nameElement } from "../lib/names.js";
import { runOf } from "../components/report.js";
import { makeGhost, offerChallenge } from "./ghosts/ghost.js";
import { quickMatch } from "./quick-match/queue.js";
import { shareDaily } from "../lib/sharing.js";
import { raceGhost } from "./daily.js";

/** @import { Race } from "../net/messages.js" */
/** @import { GhostVerdict, Report } from "../components/report.js" */
/** @import { Session } from "../net/session.js" */
/** @typedef {{player: string, before: number, after: number, provisional: boolean}} Change */

const RETRY_MS = 3000;

/** @param {HTMLElement} root @param {Session} session @param {Report | null} report */
export function mount(root, session, report) {
  const race = /** @type {Race} */ (session.race);
  const { game, you } = session;
  const news = el("div", { class: "league-news", "aria-live": "polite" });
  const challenge = async () => offerChallenge(await makeGhost(race.id), game.name);
  const chase = async () => raceGhost((await makeGhost(race.id)).id);
  const ways = [
    ...(report?.against ? afterGhost(report.against, you) : []),
    race.reveal && you !== null && actionButton("Challenge a friend", challenge, "small"),
    race.reveal && you === null && actionButton("Race the ghost", chase, "small"),
  ];
  fill(
    root,
    news,
    ways.some(Boolean) && el("div", { class: "row league-ways" }, ways),
    report?.challenges && ghostNews(report.challenges),
  );

  let timer = 0;
  async function load() {
    try {
      if (race.rated) fill(news, await ratings(race, report));
      else if (race.kind === "daily") fill(news, await dailyPlace(race, you));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status !== 404 && root.isConnected) timer = setTimeout(load, RETRY_MS);
    }
  }
  load();
  return { unmount: () => clearTimeout(timer) };
}

/** @param {Race} race @param {Report | null} report */
async function ratings({ id, seats }, report) {
  /** @type {{ratings: Change[]}} */
  const { ratings } = await request("GET", `/races/${id}/ratings`);
  const rows = ratings.map(({ player, before, after, provisional }) => {
    const seat = seats.find((each) => each.player === player) ?? seats[0];
    const name = nameElement(seat, seats);
    const sign = after > before ? "up" : after < before && "down";
    return el(
      "li",
      {},
      runOf(report, seat.seat)?.has_profile
        ? el("a", { class: "person", href: `/p/${player}` }, name)
        : name,
      provisional && el("span", { class: "muted small" }, "provisional"),
      el("strong", {}, after),
      el("span", { class: "change", "data-sign": sign }, signed(after - before)),
    );
  });
  return [el("ul", { class: "rating-changes number", "aria-label": "Ratings" }, rows)];
}

/** @param {Race} race @param {number | null} you */
async function dailyPlace({ game, embargo_until }, you) {
  const day = new Date((embargo_until ?? 0) - 1).toISOString().slice(0, "yyyy-mm-dd".length);
  const query = `?game=${game}&day=${day}`;
  const board = el("a", { class: "button small", href: `/daily${query}` }, "The day's board");
  const daily = you === null ? null : await request("GET", `/daily${query}&limit=1`);
  if (!daily?.yours) return [el("div", { class: "row" }, board)];
  const place = el("strong", {}, `${ordinal(daily.yours.place)} of ${daily.runs}`);
  const streak = daily.streak.current > 1 && ` Your streak is ${daily.streak.current} days.`;
  const share = actionButton("Share my result", () => shareDaily(daily.share), "small");
  return [
    el("p", {}, "You stand ", place, " on this deal.", streak),
    el("div", { class: "row" }, share, board),
  ];
}

/** @param {GhostVerdict} verdict @param {number | null} you */
function afterGhost({ ghost, source }, you) {
  const original = `/r/${source.race}#seat=${source.seat}`;
  return [
    you !== null && actionButton("Try again", () => raceGhost(ghost.id), "small"),
    el("a", { class: "button small", href: original }, "Watch the original"),
    el("a", { class: "button small", href: `${ghost.url}#raced` }, "Who has raced it"),
  ];
}

/** @param {number} count */
const times = (count) => (count === 1 ? "once" : `${count} times`);

/** @param {NonNullable<Report["challenges"]>} tally */
function ghostNews({ url, raced, beaten }) {
  const record = beaten ? `beaten ${times(beaten)}` : "never beaten";
  return el(
    "p",
    { class: "ghost-news" },
    `Your ghost has been raced ${times(raced)}, and ${record}. `,
    el("a", { href: `${url}#raced` }, "See by whom"),
  );
}

/**
 * For a quick match, and for a race on its terms, as its rematches are.
 * @param {Race} race @param {number | null} you
 */
export function newOpponent({ kind, game, settings, seats }, you) {
  const asMatch = settings.seats === 2 && settings.watch === "sealed" && !seats.some((s) => s.bot);
  const offered = you !== null && (kind === "match" || asMatch);
  return offered && actionButton("New opponent", () => quickMatch(game));
}
