/** A tournament's races. Most races are in none, so the rest of the feature loads when needed. */

import { ownTournament } from "../../components/tournament/own.js";
import { el } from "../../lib/dom.js";

/** @import { Feature } from "../../components/hooks.js" */
/** @import { LoadedSession } from "../../net/session.js" */

const parts = () => import("./parts.js");

/**
 * An element that one of `parts.js` fills and keeps current.
 * @param {"eyebrow" | "readyTimer" | "whileWatching" | "worth" | "whyCancelled" | "wayBack"} name
 * @param {HTMLElement} element @param {LoadedSession} session @param {AbortSignal} [signal]
 */
function part(name, element, session, signal = new AbortController().signal) {
  parts().then((all) => signal.aborted || all[name](element, session, signal));
  return element;
}

/** @type {Feature} */
export const tournaments = {
  accompany(session) {
    for (const id of new Set([ownTournament(), session.race.tournament?.id])) {
      if (id) import("./call.js").then(({ callToRaces }) => callToRaces(id, session));
    }
  },
  raceTypes: {
    tournament: {
      eyebrow: (session, signal) =>
        part("eyebrow", el("span", session.race.policy.title), session, signal),
      lobbyNote: (session, signal) => part("readyTimer", el("span.ready-timer"), session, signal),
      watchingNote: (session, signal) =>
        part("whileWatching", el("div.event-note.line.spread"), session, signal),
      wayOn: (session, signal) => part("wayBack", el("span.row"), session, signal),
      resultSections: ({ session, signal }) => [
        part("worth", el("p.event-worth.highlight", { role: "status" }), session, signal),
      ],
      cancelled: (session) => [
        part("whyCancelled", el("span", { role: "status" }), session),
        part("wayBack", el("span.row"), session),
      ],
    },
  },
};
