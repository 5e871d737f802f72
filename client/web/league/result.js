/** The league's part of a result: ratings, a place on the day's board, a ghost, and what next. */

import { ApiError, request } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { ordinal, signed } from "../lib/format.js";
import { nameElement, nameText } from "../lib/names.js";
import { againstGhost, makeGhost, offerChallenge } from "./ghosts.js";
import { quickMatch } from "./quick.js";
import { shareDaily } from "./sharing.js";
import { raceGhost } from "./starting.js";

/** @import { Race, Standing } from "../race/messages.js" */
/** @import { Session } from "../race/session.js" */
/** @typedef {{player: string, before: number, after: number, provisional: boolean}} Change */

const RETRY_MS = 3000;

/** @param {HTMLElement} root @param {Session} session */
export function mount(root, session) {
  const race = /** @type {Race} */ (session.race);
  const { game, you } = session;
  const news = el("div", { class: "league-news", "aria-live": "polite" });
  const challenge = async () => offerChallenge(await makeGhost(race.id), game.name);
  const chase = async () => raceGhost((await makeGhost(race.id)).id);
  const ways = [
    race.kind === "match" &&
      you !== null &&
      actionButton("New opponent", () => quickMatch(game.id), "small"),
    race.reveal && you !== null && actionButton("Challenge a friend", challenge, "small"),
    race.reveal && you === null && actionButton("Race the ghost", chase, "small"),
  ];
  fill(root, news, ways.some(Boolean) && el("div", { class: "row league-ways" }, ways));

  let timer = 0;
  async function load() {
    try {
      if (race.rated) fill(news, await ratings(race));
      else if (race.kind === "daily") fill(news, await dailyPlace(race, you));
      else if (race.kind === "ghost") fill(news, await ghostVerdict(race, you));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status !== 404 && root.isConnected) timer = setTimeout(load, RETRY_MS);
    }
  }
  load();
  return { update() {}, unmount: () => clearTimeout(timer) };
}

/** @param {Race} race */
async function ratings({ id, seats }) {
  /** @type {{ratings: Change[]}} */
  const { ratings } = await request("GET", `/races/${id}/ratings`);
  const rows = ratings.map(({ player, before, after, provisional }) => {
    const seat = seats.find((each) => each.player === player) ?? seats[0];
    const sign = after > before ? "up" : after < before && "down";
    return el(
      "li",
      {},
      el("a", { class: "person", href: `/p/${player}` }, nameElement(seat, seats)),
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

/** @param {Race} race @param {number | null} you */
async function ghostVerdict({ id, standings, seats }, you) {
  // The socket's last snapshot may be from before the end, when the source was still hidden.
  const [ghost, { source }] = await Promise.all([
    request("GET", `/races/${id}/pace`),
    request("GET", `/races/${id}`),
  ]);
  const [run] = /** @type {Standing[]} */ (standings);
  const who = you === null ? nameText(run, seats) : "You";
  const original = `/r/${source.race}#seat=${source.seat}`;
  return [
    el("p", {}, el("strong", {}, againstGhost(who, run, ghost))),
    el(
      "div",
      { class: "row" },
      el("a", { class: "button small", href: original }, "Watch the original"),
      you !== null && actionButton("Try again", () => raceGhost(ghost.id), "small"),
    ),
  ];
}
