/** A link back to a race that the player has left unfinished. */

import { playerId, request } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { remember, remembered } from "../lib/storage.js";
import { noteGame } from "./last-game.js";

/** @import { Race } from "../net/messages.js" */

const KEY = "last-seat";

/** @param {Race} race */
export function noteSeat({ id, game, ends_at, start_by, settings }) {
  noteGame(game);
  remember(KEY, { id, overBy: ends_at ?? start_by + settings.time_limit_s * 1000 });
}

/** Whether the player has had this race's page open, in any tab. @param {string} id */
export const isLastRace = (id) => remembered(KEY, { id: "" }).id === id;

/** A link to the player's last race, if it still needs them. */
export async function lastRaceLink() {
  const { id, overBy } = remembered(KEY, { id: "", overBy: 0 });
  if (!playerId() || Date.now() > overBy) return null;
  /** @type {Race | null} */
  const race = await request("GET", `/races/${id}`).catch(() => null);
  const seat = race?.seats.find(({ player }) => player === playerId());
  if (!race || !seat || race.status === "cancelled" || seat.time_ms !== null) {
    remember(KEY, null);
    return null;
  }
  const label =
    race.status === "waiting" ? "Back to your lobby" : "Back to your race: the clock is running";
  return el("a.button.primary.small", { href: race.url }, label);
}
