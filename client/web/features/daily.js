/** The daily deal: one try for each player, and a place on the day's board. */

import { requestDeal } from "../components/deal-wait.js";
import { loadingSection } from "../components/loading-section.js";
import { visit } from "../components/races.js";
import { request } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { ordinal } from "../lib/format.js";
import { share } from "../lib/sharing.js";

/** @import { Feature } from "../components/hooks.js" */
/** @import { Race } from "../net/messages.js" */

/** @type {Feature} */
export const daily = {
  actions: {
    daily: ({ game }) => playDaily(game),
    share: ({ text }) => shareResult(text),
  },
  raceTypes: {
    daily: {
      lobbyNote: () => "You have one try. It counts once you press Ready.",
      cancelled: ({ race, you }, reason) => [
        you === null ? reason : `${reason} That did not use up your try.`,
        actionButton("Play today's deal", () => playDaily(race.game), "primary"),
      ],
      resultSections: ({ session: { race, you }, signal }) => [
        loadingSection(() => dailyPlace(race, you), signal),
      ],
    },
  },
};

/** Go to today's run, whether it is still to start or has ended. @param {string} game */
const playDaily = async (game) => visit(await requestDeal("/daily", { game }));

/** @param {string} text */
const shareResult = (text) => share(text, "Result copied. It gives away no cards.");

/** @param {Race} race @param {number | null} you */
async function dailyPlace({ game, embargo_until }, you) {
  const day = new Date((embargo_until ?? 0) - 1).toISOString().slice(0, "yyyy-mm-dd".length);
  const query = `?game=${game}&day=${day}`;
  const board = el("a.button.small", { href: `/daily${query}` }, "The day's board");
  const standing = you === null ? null : await request("GET", `/daily${query}&limit=1`);
  if (!standing?.yours) return [el("div.row", board)];
  const place = el("strong", `${ordinal(standing.yours.place)} of ${standing.runs}`);
  const streak = standing.streak.current > 1 && ` Your streak is ${standing.streak.current} days.`;
  const button = actionButton("Share my result", () => shareResult(standing.share), "small");
  return [el("p", "You stand ", place, " on this deal.", streak), el("div.row", button, board)];
}
