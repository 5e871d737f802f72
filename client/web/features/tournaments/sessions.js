/** One session for each tournament that this page follows, however many of its parts ask. */

import { openTournament } from "../../components/tournament-session.js";

/** @import { TournamentSession } from "../../net/tournament.js" */

/** @type {Map<string, TournamentSession>} */
const open = new Map();

/** @param {string} id */
export function tournamentSession(id) {
  const session = open.get(id) ?? openTournament(id);
  open.set(id, session);
  return session;
}
