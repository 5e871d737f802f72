/** Opens a race's session, and tells it when the page wakes or goes offline. */

import { playerId } from "../lib/api.js";
import { Session } from "../net/session.js";

/** @import { Host } from "../net/connection.js" */
/** @import { Game } from "../rules/piles.js" */

/** @type {Host} */
const PAGE = {
  origin: location.origin,
  player: playerId,
  reload: () => location.reload(),
  watch({ onWake, onOffline }, signal) {
    const wake = () => document.hidden || onWake();
    document.addEventListener("visibilitychange", wake, { signal });
    for (const type of ["online", "pageshow"]) addEventListener(type, wake, { signal });
    addEventListener("offline", onOffline, { signal });
  },
};

/** @param {string} raceId @param {Game} game */
export const openSession = (raceId, game) => new Session(PAGE, raceId, game);
