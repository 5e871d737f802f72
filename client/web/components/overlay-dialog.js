/** Hands a streamer the address of an overlay that lasts for a whole series or tournament. */

import { ApiError, request } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { actionButton, copy, toast } from "../lib/feedback.js";
import { linkField } from "../lib/links.js";
import { siteUrl } from "../lib/site.js";
import { remember, remembered } from "../lib/storage.js";

/** @import { Session } from "../net/session.js" */

const SIZE = "480 wide and 480 high";
const OF_TOURNAMENT =
  "The names, the clock and the progress, on a clear background, and the table between races. " +
  "It shows no cards, and needs no login. It follows the whole tournament by itself.";
const WITH_KEY =
  "This address holds a key that lets anybody watch this site's races, so keep it off the " +
  "stream. You can sign it out among your devices.";

/** A racer's overlay keeps that racer in view. @param {Session} session */
export function offerOverlay({ race, seat }) {
  if (!race) return;
  if (race.tournament) return offer(`/t/${race.tournament.id}`, seat?.player, OF_TOURNAMENT);
  const { id, number, previous } = race.series;
  // A lobby may yet be cancelled and expire. The finished race before it stays, and leads on.
  return offerSeriesOverlay(`/s/${(number === 1 && previous) || id}`, seat?.player);
}

/** @param {string} path The series' page. @param {string} [player] */
export function offerSeriesOverlay(path, player) {
  const about =
    "The names, the clock, the progress and the series' score, on a clear background. It shows " +
    "no cards, and needs no login. It follows rematches, next games and new deals by itself" +
    `${player ? ", and your quick matches" : ""}. Any other race has an address of its own.`;
  return offer(path, player, about);
}

/** @param {string} path @param {string | undefined} player @param {string} about */
async function offer(path, player, about) {
  const url = new URL(siteUrl(`${path}/overlay`));
  if (player) url.searchParams.set("player", player);
  const needsKey = "membersOnly" in document.body.dataset;
  try {
    if (needsKey) url.searchParams.set("key", await overlayKey());
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return toast(error.message);
  }
  openDialog(
    "Stream overlay",
    el("h2", "Stream overlay"),
    el("p", about),
    needsKey && el("p.notice", WITH_KEY),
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

/** The server keeps only a hash, so this browser remembers its key rather than add one each time. */
async function overlayKey() {
  const body = { key: remembered("overlay-key", "") };
  const { key } = await request("POST", "/me/overlay-key", { body });
  remember("overlay-key", key);
  return key;
}
