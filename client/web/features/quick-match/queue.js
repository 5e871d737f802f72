/** The wait for a quick match: a dialog that holds the player's place for as long as it is open. */

import { chooseBot } from "../../components/bot-dialog.js";
import { progressBar } from "../../components/progress-bar.js";
import { raceBot, visit } from "../../components/races.js";
import { ApiError, ensurePlayer, request, requestAsPlayer } from "../../lib/api.js";
import { openDialog } from "../../lib/dialog.js";
import { el, fill, setText } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { clock } from "../../lib/format.js";
import { every } from "../../lib/lifetime.js";

/** @import { Game } from "../../rules/piles.js" */

const OFFER_BOT_AFTER_MS = 8000;
const RETRY_MS = 2000;
const POLL_EVERY_MS = 3000;

/** Settles once the dialog is open. @param {string} gameId */
export async function quickMatch(gameId) {
  /** @type {[{games: Game[]}, unknown]} */
  const [{ games }] = await Promise.all([request("GET", "/games"), ensurePlayer()]);
  const game = games.find(({ id }) => id === gameId) ?? games[0];
  const waiting = new AbortController();
  const since = performance.now();

  const elapsed = el("span.number", { role: "timer" }, clock(0));
  const status = el("p.muted", { role: "status" });
  const others = el("div.stack.queue-others");
  const offer = el(
    "div.stack.gap-2",
    { hidden: true },
    el("p.muted.small", "Nobody yet. A race against a bot is unrated."),
    actionButton("Race a bot instead", offerBot),
  );
  const dialog = openDialog(
    "Quick match",
    el("p.eyebrow", `Quick match · ${game.name} · rated`),
    el("div.row.spread", el("h2", "Finding an opponent"), elapsed),
    progressBar(1),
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
    chooseBot("Race a bot, unrated", (level) => raceBot(game.id, level));
  }

  /** @param {string} other */
  const switchTo = (other) => leave().then(() => quickMatch(other));

  dialog.addEventListener("close", leave);
  every(1000, waiting.signal, () => {
    setText(elapsed, clock(performance.now() - since));
    offer.hidden = performance.now() - since < OFFER_BOT_AFTER_MS;
  });
  every(POLL_EVERY_MS, waiting.signal, pollQueue(others, game, games, switchTo));
  waitForMatch(game.id, waiting.signal, (text) => setText(status, text)).then(async (race) => {
    if (!race) return;
    waiting.abort();
    await visit({ id: race });
    dialog.remove();
  });
}

/**
 * The match's id, or null if the wait was given up or refused.
 * @param {string} game @param {AbortSignal} signal @param {(text: string) => void} say
 * @returns {Promise<string | null>}
 */
async function waitForMatch(game, signal, say) {
  while (!signal.aborted) {
    const retryAt = performance.now() + RETRY_MS;
    try {
      say("The nearest in rating comes first.");
      const match = await requestAsPlayer("POST", "/queue", { body: { game }, signal });
      if (match) return match.race;
    } catch (error) {
      if (signal.aborted) break;
      if (!(error instanceof ApiError)) throw error;
      const temporary = error.status === 0 || error.status === 429 || error.status >= 500;
      say(temporary ? `${error.message} Trying again…` : error.message);
      if (!temporary) break;
    }
    await new Promise((resolve) => setTimeout(resolve, retryAt - performance.now()));
  }
  return null;
}

/**
 * Offers the player's unfinished match, or else another game at which somebody is waiting.
 * @param {HTMLElement} box @param {Game} game @param {Game[]} games
 * @param {(game: string) => Promise<unknown>} switchTo
 */
function pollQueue(box, game, games, switchTo) {
  let shown = "";
  return async () => {
    const state = await request("GET", "/queue").catch(() => null);
    const other = games.find(({ id }) => id !== game.id && state?.waiting[id]);
    const found = state?.race ?? other?.id ?? "";
    if (found === shown) return;
    shown = found;
    if (state?.race) {
      const back = el("a", { href: `/r/${state.race}` }, "Go to your match");
      fill(box, el("p.notice", "One match at a time. ", back));
    } else {
      const label = `Meet a player waiting at ${other?.name}`;
      fill(box, other && actionButton(label, () => switchTo(other.id), "primary"));
    }
  };
}
