/** Hands a streamer the address of an overlay that lasts for a whole series or tournament. */

import { openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { actionButton, copy } from "../lib/feedback.js";
import { linkField } from "../lib/links.js";
import { siteUrl } from "../lib/site.js";

/** @import { Session } from "../net/session.js" */

const SIZE = "480 wide and 480 high";
const OF_TOURNAMENT =
  "The names, the clock and the progress, on a clear background, and the table between races. " +
  "It shows no cards, and needs no login. It follows the whole tournament by itself.";

/** A racer's overlay keeps that racer in view. @param {Session} session */
export function offerOverlay({ race, seat }) {
  if (!race) return;
  if (race.tournament) return offer(`/t/${race.tournament.id}`, seat?.player, OF_TOURNAMENT);
  const { id, number, previous } = race.series;
  // A lobby may yet be cancelled and expire. The finished race before it stays, and leads on.
  offerSeriesOverlay(`/s/${(number === 1 && previous) || id}`, seat?.player);
}

/** @param {string} path The series' page. @param {string} [player] */
export function offerSeriesOverlay(path, player) {
  const about =
    "The names, the clock, the progress and the series' score, on a clear background. It shows " +
    "no cards, and needs no login. It follows rematches, next games and new deals by itself" +
    `${player ? ", and your quick matches" : ""}. Any other race has an address of its own.`;
  offer(path, player, about);
}

/** @param {string} path @param {string | undefined} player @param {string} about */
function offer(path, player, about) {
  const url = new URL(siteUrl(`${path}/overlay`));
  if (player) url.searchParams.set("player", player);
  openDialog(
    "Stream overlay",
    el("h2", "Stream overlay"),
    el("p", about),
    el(
      "label.field",
      el("span", "Address"),
      linkField(url.href),
      el("small", `Add it as a browser source, ${SIZE}. It scales with its width.`),
    ),
    el(
      "form.row",
      { method: "dialog" },
      actionButton("Copy address", () => copy(url.href, "Address copied."), "primary"),
      el("a.button", { href: url.href, target: "_blank" }, "Preview"),
      el("button.button.quiet", "Close"),
    ),
  );
}
