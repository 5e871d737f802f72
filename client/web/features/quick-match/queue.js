/** The wait for a quick match: a dialog that holds the player's place for as long as it is open. */

import { chooseBot } from "../../components/bot-dialog.js";
import { progressBar } from "../../components/progress-bar.js";
import { raceBot, visit } from "../../components/races.js";
import { ApiError, ensurePlayer, request, requestAsPlayer } from "../../lib/api.js";
import { openDialog } from "../../lib/dialog.js";
import { el, fill, setText } from "../../lib/dom.js";
import { actionButton, toast } from "../../lib/feedback.js";
import { clock, timeLeft } from "../../lib/format.js";
import { every } from "../../lib/lifetime.js";

/** @import { Game } from "../../rules/piles.js" */

/** @typedef {{waiting: Record<string, number>, race: string | null, dealing: string[]}} QueueState */
/** @typedef {(problem: string, heldMs?: number) => void} Report */

const OFFER_BOT_AFTER_MS = 8000;
const RETRY_MS = 2000;
const POLL_EVERY_MS = 3000;
const MOST_OTHER_GAMES = 3;

const SEARCHING = ["Finding an opponent", "The nearest in rating comes first."];
const DEALING = ["Finding a deal", "An opponent is here. The server is looking for a good deal."];
const HELD = [
  "You have to wait",
  "You left or missed several matches. The wait doubles each time. Each hour, and each match " +
    "that you play, forgives one. Stay here, and the search starts by itself.",
];

/** Settles once the dialog is open. @param {string} gameId @param {string} [remark] Shown while searching. */
export async function quickMatch(gameId, remark = "") {
  /** @type {[{games: Game[]}, unknown]} */
  const [{ games }] = await Promise.all([request("GET", "/games"), ensurePlayer()]);
  const game = games.find(({ id }) => id === gameId);
  if (!game) return toast("This site does not offer that game any more.");
  const waiting = new AbortController();
  // While this is in the future, the player is sitting out a leaver's wait.
  let since = performance.now();
  /** @type {QueueState | null} */
  let queue = null;
  let trouble = "";

  const heading = el("h2");
  const elapsed = el("span.number", { role: "timer" });
  const status = el("p.muted", { role: "status" });
  const bar = progressBar(1);
  const others = el("div.stack.queue-others");
  const offer = el(
    "div.stack.gap-2",
    el("p.muted.small", "A race against a bot is unrated."),
    actionButton("Race a bot instead", offerBot),
  );
  const dialog = openDialog(
    "Quick match",
    el("p.eyebrow", `Quick match · ${game.name} · rated`),
    el("div.row.spread", heading, elapsed),
    bar,
    status,
    actionButton("Cancel", async () => dialog.close()),
    // These appear later, so they go last, where they cannot shift a button.
    el("div", { "aria-live": "polite" }, offer, others),
  );
  dialog.classList.add("queue");

  /** @type {Promise<unknown> | undefined} */
  let left;
  function leave() {
    waiting.abort();
    dialog.remove();
    left ??= request("DELETE", "/queue", { keepalive: true }).catch(() => {});
    return left;
  }

  async function offerBot() {
    dialog.close();
    chooseBot("Race a bot, unrated", (level) => raceBot(gameId, level));
  }

  /** @param {string} other */
  const switchTo = (other) => leave().then(() => quickMatch(other));

  function show() {
    const waited = performance.now() - since;
    const held = waited < 0;
    const dealing = !held && queue?.dealing.includes(gameId);
    const [title, detail] = held ? HELD : dealing ? DEALING : SEARCHING;
    setText(heading, title);
    setText(status, trouble || (held || dealing ? detail : `${detail} ${remark}`.trim()));
    setText(elapsed, held ? timeLeft(-waited) : clock(waited));
    offer.hidden = !held && (dealing || waited < OFFER_BOT_AFTER_MS);
    bar.hidden = held;
    others.hidden = held || !!dealing;
  }

  /** @type {Report} */
  function report(problem, heldMs) {
    trouble = problem;
    if (heldMs) since = performance.now() + heldMs;
    show();
  }

  const showOthers = otherMatches(others, game, games, switchTo);
  dialog.addEventListener("close", leave);
  every(250, waiting.signal, show);
  every(POLL_EVERY_MS, waiting.signal, async () => {
    queue = await request("GET", "/queue").catch(() => null);
    showOthers(queue);
  });
  waitForMatch(game.id, waiting.signal, report).then(async (race) => {
    if (!race) return;
    waiting.abort();
    await visit({ id: race });
    dialog.remove();
  });
}

/**
 * The match's id, or null if the wait was given up or refused.
 * @param {string} game @param {AbortSignal} signal @param {Report} report
 * @returns {Promise<string | null>}
 */
async function waitForMatch(game, signal, report) {
  while (!signal.aborted) {
    let retryAt = performance.now() + RETRY_MS;
    try {
      report("");
      const match = await requestAsPlayer("POST", "/queue", { body: { game }, signal });
      if (match) return match.race;
    } catch (error) {
      if (signal.aborted) break;
      if (!(error instanceof ApiError)) throw error;
      if (error.reason === "left_matches") {
        const heldMs = Number(error.values.seconds) * 1000;
        retryAt = performance.now() + heldMs;
        report("", heldMs);
      } else {
        const temporary = error.status === 0 || error.status === 429 || error.status >= 500;
        report(temporary ? `${error.message} Trying again…` : error.message);
        if (!temporary) break;
      }
    }
    await new Promise((resolve) => setTimeout(resolve, retryAt - performance.now()));
  }
  return null;
}

/**
 * Offers the player's unfinished match, or else the other games at which most people are waiting.
 * @param {HTMLElement} box @param {Game} game @param {Game[]} games
 * @param {(game: string) => Promise<unknown>} switchTo
 */
function otherMatches(box, game, games, switchTo) {
  let shown = "";
  return (/** @type {QueueState | null} */ state) => {
    const count = (/** @type {Game} */ { id }) => state?.waiting[id] ?? 0;
    const others = games
      .filter((other) => other !== game && count(other))
      .sort((a, b) => count(b) - count(a))
      .slice(0, MOST_OTHER_GAMES);
    const labels = others.map((other) => {
      const who = count(other) === 1 ? "a player" : `one of ${count(other)} players`;
      return `Meet ${who} waiting at ${other.name}`;
    });
    const found = state?.race ?? labels.join();
    if (found === shown) return;
    shown = found;
    if (state?.race) {
      const back = el("a", { href: `/r/${state.race}` }, "Go to your match");
      fill(box, el("p.notice", "One match at a time. ", back));
    } else {
      const meet = (/** @type {Game} */ { id }, /** @type {number} */ place) =>
        actionButton(labels[place], () => switchTo(id), place ? "" : "primary");
      fill(box, others.map(meet));
    }
  };
}
