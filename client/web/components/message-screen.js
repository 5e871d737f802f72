/** A screen with only a message and a button, for a race that cannot be shown. */

import { el, fill, find } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { setTitle } from "../lib/site.js";
import { startRace } from "./races.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { LoadedSession } from "../net/session.js" */
/** @import { Mount } from "./hooks.js" */

export const missing = messageScreen("This race is not here", ({ game }) => [
  "A race that never starts is removed after a while.",
  actionButton("Make a new race", () => startRace({ game: game.id }), "primary"),
]);

export const unloaded = messageScreen("This page did not load fully", () => [
  "The connection may have dropped. Your place in the race is kept.",
  actionButton("Reload", async () => location.reload(), "primary"),
]);

/**
 * @param {string} heading
 * @param {(session: LoadedSession, signal: AbortSignal) => [reason: Child, ...actions: Element[]]} explain
 * @returns {Mount}
 */
export function messageScreen(heading, explain) {
  return (root, session, signal) => {
    const [reason, ...actions] = explain(session, signal);
    const logo = find(".logo").cloneNode(true);
    const buttons = el("p.row", actions, el("a.button", { href: "/" }, "Go to the games"));
    setTitle(`${heading}`);
    fill(root, el("section.message-page", logo, el("h1", heading), el("p.muted", reason), buttons));
  };
}
