/** Opens a tournament's session for this page. */

import { TournamentSession } from "../net/tournament.js";
import { PAGE } from "./page-host.js";

/** @param {string} tournamentId */
export function openTournament(tournamentId) {
  const session = new TournamentSession(PAGE, tournamentId);
  document.addEventListener("player", () => session.reconnect());
  return session;
}
