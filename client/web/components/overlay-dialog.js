/** Hands a streamer the address of a race's overlay. */

import { openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { actionButton, copy } from "../lib/feedback.js";
import { linkField } from "../lib/links.js";

/** @import { Session } from "../net/session.js" */

const SIZE = "480 wide and 480 high";

/** A racer's overlay keeps that racer in view. @param {Session} session */
export function offerOverlay({ race, seat }) {
  const url = new URL(`${race?.url}/overlay`, location.href);
  if (seat) url.searchParams.set("player", seat.player);
  openDialog(
    "Stream overlay",
    el("h2", "Stream overlay"),
    el(
      "p",
      "The names, the clock and the progress, on a clear background. It shows no cards, ",
      "and needs no login. It follows rematches and new deals by itself",
      seat ? ", and your quick matches at this game. " : ". ",
      "Any other race has an address of its own.",
    ),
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
