/** A lobby's link, to copy, share or scan. */

import { el } from "../../lib/dom.js";
import { actionButton, copy } from "../../lib/feedback.js";
import { linkField, localWarning, shareable } from "../../lib/links.js";

/** @import { Race } from "../../net/messages.js" */

const SCAN_IT = "In the same room? Point a phone's camera here.";

/** @param {Race} race @param {string} gameName */
export function invitation(race, gameName) {
  const url = shareable(race.url);
  // Closing the share sheet is an error to the browser, but not to the player.
  const share = () => navigator.share({ text: `Race me at ${gameName}`, url }).catch(() => {});
  return el(
    "section.invitation.panel.stack.gap-3",
    el("h2", race.settings.seats > 2 ? "Invite friends" : "Invite a friend"),
    linkField(url, "This race's link"),
    el(
      "div.starters",
      actionButton("Copy link", () => copy(url), "primary"),
      "share" in navigator && actionButton("Share", share),
    ),
    el(
      "figure.line.gap-3",
      el("img", {
        src: `${race.url}/qr.svg`,
        alt: "The link as a QR code",
        loading: "lazy",
        width: 148,
        height: 148,
      }),
      el("figcaption.muted.small", localWarning(url) ?? SCAN_IT),
    ),
  );
}
