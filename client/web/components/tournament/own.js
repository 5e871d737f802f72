/** The tournament that this tab's player has races to come in, so that any race's page can call them. */

import { remember, remembered } from "../../lib/storage.js";

/** @import { Tournament } from "../../net/tournament-view.js" */

const KEY = "own-tournament";

/** Its id, or "". */
export const ownTournament = () => remembered(KEY, "", "sessionStorage");

/** @param {Tournament | null} t */
export const hasRacesToCome = (t) =>
  (t?.status === "waiting" || t?.status === "running") &&
  t.you?.standing.status === "in" &&
  !t.you.standing.out;

/** @param {string} id @param {Tournament | null} t Null if it has expired. */
export function noteEntry(id, t) {
  const entered = hasRacesToCome(t);
  if (entered !== (ownTournament() === id)) remember(KEY, entered ? id : "", "sessionStorage");
}
