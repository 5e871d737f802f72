/** The screens of a race that leads nowhere. */

import { el, fill, find } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { startRace } from "./races.js";

/** @import { Screen } from "../pages/race.js" */
/** @import { Session } from "../net/session.js" */

export const missing = deadEnd("This race is not here", ({ game }) => [
  "A race that never starts is removed after a while.",
  actionButton("Make a new race", () => startRace({ game: game.id }), "primary"),
]);

export const unloaded = deadEnd("This page did not load fully", () => [
  "The connection may have dropped. Your place in the race is kept.",
  actionButton("Reload", async () => location.reload(), "primary"),
]);

/**
 * @param {string} heading @param {(session: Session) => [reason: string, wayOn: Element]} explain
 * @returns {Screen}
 */
export function deadEnd(heading, explain) {
  return {
    mount(root, session) {
      const [reason, wayOn] = explain(session);
      const home = el("a", { class: "button", href: "/" }, "Go to the games");
      document.title = `${heading} · Samedeal`;
      fill(
        root,
        el(
          "section",
          { class: "dead-end" },
          find(".logo").cloneNode(true),
          el("h1", {}, heading),
          el("p", { class: "muted" }, reason),
          el("p", { class: "row" }, wayOn, home),
        ),
      );
      return { update() {}, unmount() {} };
    },
  };
}
