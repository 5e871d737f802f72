/** The solver's review of the picked racer's run. */

import { ApiError, request } from "../../lib/api.js";
import { button, el, fill } from "../../lib/dom.js";

/** @import { Playback } from "./playback.js" */

/**
 * @typedef {object} Review
 * @property {number} seat
 * @property {"won" | "still_winnable" | "thrown_away" | "lost_from_deal" | "unknown"} outcome
 * @property {number | null} winnable_after The line wins from the position after so many commands.
 * @property {number | null} lost_after
 * @property {string[]} line
 */

const ASK_AGAIN_MS = 1000;
const LONGEST_PAUSE_MS = 8000;

/**
 * @param {string} raceId @param {Playback} playback @param {AbortSignal} signal
 * @param {(review: Review) => void} onLine
 */
export function createReview(raceId, playback, signal, onLine) {
  const element = el("div.review.small.row");
  /** @type {string | null} */
  let failure = null;
  /** @type {unknown} */
  let shown = null;

  async function ask(pause = ASK_AGAIN_MS) {
    if (signal.aborted) return;
    try {
      /** @type {{complete: boolean, seats: Review[]}} */
      const { complete, seats } = await request("GET", `/races/${raceId}/review`);
      if (seats.length !== playback.reviews.size) {
        playback.set({ reviews: new Map(seats.map((review) => [review.seat, review])) });
      }
      if (!complete) setTimeout(() => ask(Math.min(pause * 1.25, LONGEST_PAUSE_MS)), pause);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      failure = error.message;
      show();
    }
  }

  function askAgain() {
    failure = null;
    show();
    ask();
  }

  function show() {
    const { run, reviews } = playback;
    const review = reviews.get(run.seat);
    element.hidden = run.status === "won";
    const showing = `${run.seat} ${review?.outcome ?? failure}`;
    if (showing === shown) return;
    shown = showing;
    element.dataset.outcome = review?.outcome ?? "";
    if (!review && failure) {
      fill(
        element,
        el("p", `There is no review yet. ${failure}`),
        button("small", askAgain, "Try again"),
      );
    } else if (!review) {
      fill(element, el("p.muted", "The solver is going through this run…"));
    } else {
      const { outcome, lost_after, line } = review;
      const [headline, detail] = inWords(review);
      const fatal = button("small", () => playback.goTo(lost_after ?? 0), "Show the move");
      fatal.toggleAttribute("data-seeks");
      fill(
        element,
        el("p", el("strong", headline), ` ${detail}`),
        outcome === "thrown_away" && fatal,
        line.length > 0 && button("small", () => onLine(review), "Play the winning line"),
      );
    }
  }

  playback.subscribe(show, signal);
  if (playback.timeline.runs.some(({ status }) => status !== "won")) ask();
  show();
  return element;
}

/** @param {Review} review */
function inWords({ outcome, winnable_after, lost_after }) {
  switch (outcome) {
    case "won":
      return ["Won.", ""];
    case "thrown_away":
      return [
        `Move ${lost_after} lost the deal.`,
        "Until then it could be won, with every card known.",
      ];
    case "still_winnable":
      return ["It could still be won", "from where this run ended, with every card known."];
    case "lost_from_deal":
      return ["It could never be won.", "No play gets every card home from where this run began."];
    default: {
      const when = winnable_after ? `after move ${winnable_after}` : "at the start";
      const bounds = [
        winnable_after !== null && `It could be won ${when}.`,
        lost_after !== null && `It was lost by move ${lost_after}.`,
      ];
      const question = lost_after === null ? "whether" : "where";
      return [
        "The solver cannot tell",
        [`${question} this deal was lost.`, ...bounds].filter(Boolean).join(" "),
      ];
    }
  }
}
