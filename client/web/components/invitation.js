/** A lobby's or a tournament's link, to copy, share or scan. */

import { el } from "../lib/dom.js";
import { actionButton, copy } from "../lib/feedback.js";
import { linkField, localWarning, shareable } from "../lib/links.js";

/** @import { Race } from "../net/messages.js" */

const SCAN_IT = "In the same room? Point a phone's camera here.";

/** @param {Race} race @param {string} gameName */
export const raceInvitation = ({ url, settings }, gameName) =>
  invitation(url, {
    heading: settings.seats > 2 ? "Invite friends" : "Invite a friend",
    label: "This race's link",
    text: `Race me at ${gameName}`,
  });

/** @param {string} path @param {{heading: string, label: string, text: string}} words */
export function invitation(path, { heading, label, text }) {
  const url = shareable(path);
  // Closing the share sheet is an error to the browser, but not to the player.
  const share = () => navigator.share({ text, url }).catch(() => {});
  return el(
    "section.invitation.panel.stack.gap-3",
    el("h2", heading),
    linkField(url, label),
    el(
      "div.starters",
      actionButton("Copy link", () => copy(url), "primary"),
      "share" in navigator && actionButton("Share", share),
    ),
    el(
      "figure.line.gap-3",
      el("img", {
        src: `${path}/qr.svg`,
        alt: "The link as a QR code",
        loading: "lazy",
        width: 148,
        height: 148,
      }),
      el("figcaption.muted.small", localWarning(url) ?? SCAN_IT),
    ),
  );
}
