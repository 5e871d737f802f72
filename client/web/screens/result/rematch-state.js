/** What a rematch means for somebody who is still on the result. Pure. */

/** @import { Race } from "../../net/messages.js" */

/**
 * @typedef {"none" | "held" | "seated" | "may_join" | "hosting" | "watch" | "past"} Offer
 *   `none`: there is no rematch that stands. `past`: it has been raced.
 */

/**
 * @param {Race | null} next @param {string | null} player
 * @param {boolean} raced Whether the player raced in the race before it.
 * @returns {[offer: Offer, remark: string]}
 */
export function offerOf(next, player, raced) {
  if (!next || next.status === "cancelled") return ["none", ""];
  if (next.status === "finished") return ["past", ""];
  if (next.seats.some((seat) => seat.player === player)) return ["seated", "You have a seat."];
  if (next.status !== "waiting") return ["watch", ""];

  const { reservations, removed, regulars, locked } = next.lobby;
  const held = reservations.filter(({ status }) => status === "held");
  if (held.some((each) => each.player === player)) return ["held", "Your seat is kept for you."];
  if (removed.some((each) => each.player === player)) return ["watch", "The host removed you."];
  const hosts = player !== null && [next.host?.player, next.host?.owner].includes(player);
  if (hosts && !raced) return ["hosting", ""];
  const free = next.settings.seats - next.seats.length;
  const refusal =
    (!free && "Every seat is taken.") ||
    (locked && !hosts && !regulars.includes(player ?? "") && "The host has locked it.") ||
    (free === held.length && "Its free seats are kept for the last race's racers.");
  if (refusal) return [hosts ? "hosting" : "watch", refusal];
  return ["may_join", "A seat is free."];
}

/**
 * Who is in, who has not come, and who has left.
 * @param {Race} next
 * @returns {{seat: number, name: string, bot?: boolean, state: string, here: boolean}[]}
 */
export function attendance({ seats, lobby, settings, status }) {
  const seated = seats.map(({ seat, name, bot, away }) => {
    const here = status !== "waiting" || !away;
    return { seat, name, bot, state: here ? "in" : "away", here };
  });
  // Somebody else may sit in a seat that was given up, so its number would not tell them apart.
  const absent = lobby.reservations.map(({ name, status }, index) => {
    const state = status === "declined" ? "left" : "has not come";
    return { seat: settings.seats + index, name, state, here: false };
  });
  return [...seated, ...absent];
}
