/** What a rematch means for somebody who is still on the result. Pure. */

import { ABSENCES } from "../../components/racers.js";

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
  const out = reservations.some((each) => each.player === player && each.status === "declined");
  return ["may_join", out ? "You are sitting it out." : "A seat is free."];
}

/**
 * Who is in, who has not come, and who sits out.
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
    return { seat: settings.seats + index, name, state: ABSENCES[status], here: false };
  });
  return [...seated, ...absent];
}
