/** Who has the host's role, and the news that it has moved. */

import { nameText } from "../../lib/names.js";
import { isHost } from "../races.js";

/** @import { Host, Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

/** Whether this player is offered a host's controls. Alone there is nobody to host. @param {Race} race */
export const hosting = (race) => isHost(race) && race.settings.seats > 1;

/** The badge for a player's row, if any. @param {Race} race @param {string} player */
export function roleOf({ host, settings }, player) {
  if (!host || settings.seats === 1) return "";
  if (player === host.owner) return "host";
  return player === host.player ? "stand-in host" : "";
}

/** @param {Race} race @param {Host} host */
export function hostName({ seats }, { player, name }) {
  const seat = seats.find((each) => each.player === player);
  return seat ? nameText(seat, seats) : nameText({ name, seat: -1 });
}

/**
 * Gives a function to call on each change.
 * @param {LoadedSession} session @param {(news: string) => void} tell
 */
export function watchRole(session, tell) {
  let had = hosting(session.race);
  return () => {
    const { race } = session;
    if (!race.host || had === hosting(race)) return;
    had = !had;
    if (!had) tell(`${hostName(race, race.host)} is the host now.`);
    else if (race.host.player === race.host.owner) tell("You are the host now.");
    else tell("The host has gone, so you are the host until they are back.");
  };
}
