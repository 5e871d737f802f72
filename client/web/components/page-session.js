/** Opens a race's session for this page. */

import { Session } from "../net/session.js";
import { PAGE } from "./page-host.js";

/** @import { Game } from "../rules/piles.js" */

/** @param {string} raceId @param {Game} game */
export const openSession = (raceId, game) => new Session(PAGE, raceId, game);
