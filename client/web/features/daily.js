/** The ways into the league's races of one. */

import { requestAsPlayer } from "../lib/api.js";
import { visit } from "../components/races.js";

/** Leads to today's run, whether it is still to start or has ended. @param {string} game */
export const playDaily = async (game) =>
  visit(await requestAsPlayer("POST", "/daily", { body: { game } }));

/** @param {string} ghost */
export const raceGhost = async (ghost) =>
  visit(await requestAsPlayer("POST", `/ghosts/${ghost}/races`));
