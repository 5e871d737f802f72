/** Opens a tournament's session for this page. */

import { TournamentSession } from "../net/tournament.js";
import { PAGE } from "./page-host.js";
import { noteEntry } from "./tournament/own.js";

/** @param {string} tournamentId */
export function openTournament(tournamentId) {
  const session = new TournamentSession(PAGE, tournamentId);
  document.addEventListener("player", () => session.reconnect());
  session.subscribe(() => {
    if (session.connectionState === "gone") noteEntry(tournamentId, null);
    else if (session.tournament) noteEntry(tournamentId, session.tournament);
  });
  return session;
}
