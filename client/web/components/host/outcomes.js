/** Tells a player what the host's decisions have meant for them. */

import { playerId } from "../../lib/api.js";
import { plural } from "../../lib/format.js";

/** @import { Race } from "../../net/messages.js" */

/** Why this player has no seat in a race that they came for, or "". @param {Race} race */
export function whyNotRacing({ lobby, starts_at, seats }) {
  const me = playerId() ?? "";
  /** @param {{player: string}} entry */
  const mine = ({ player }) => player === me;
  if (seats.some(mine)) return "";
  if (lobby.removed.some(mine)) return "The host has removed you from this race.";
  if (lobby.left_out.includes(me)) return "The race started without you, as you were not ready.";
  const missed = starts_at && lobby.reservations.find(mine)?.status === "opened";
  return missed ? "The race started without you, as you had not taken your seat." : "";
}

/** Why the host ended this racer's run, or "". @param {Race} race @param {number | null} you */
export function whyRunEnded({ host, seats }, you) {
  const own = seats.find(({ seat }) => seat === you && host?.idled.includes(seat));
  if (!own) return "";
  const score = plural(own.score, "point");
  return `The host ended your run after a minute without a move. You keep your ${score}.`;
}
