/** What a host asks of the server, and the questions before what cannot be taken back. */

import { playerId, request } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { toast } from "../../lib/feedback.js";
import { nameText } from "../../lib/names.js";
import { liveDialog } from "../live-dialog.js";
import { hosting } from "./role.js";

/** @import { Race, Seat } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

/** @param {Race} race @param {{seats?: number, locked?: boolean, host?: string}} body */
export const changeRace = ({ id }, body) => request("PATCH", `/races/${id}`, { body });

/**
 * Frees or opens a seat in a lobby, and warns an idle run in a race.
 * @param {Race} race @param {{seat: number, player: string}} occupant
 */
export const deleteSeat = ({ id }, { seat, player }) =>
  request("DELETE", `/races/${id}/seats/${seat}?${new URLSearchParams({ occupant: player })}`);

/** @param {Race} race @param {Seat} seat */
export const mayTakeRole = ({ host }, { level, player }) =>
  !level && player !== playerId() && player !== host?.owner;

/** @param {Race} race @param {Seat} seat */
export async function handOn(race, seat) {
  await changeRace(race, { host: seat.player });
  toast(`${nameText(seat, race.seats)} is the host now.`);
}

/** @param {Race} race */
export function mayCancel(race) {
  if (!hosting(race)) return false;
  if (race.status !== "racing") return true;
  const me = playerId();
  const ended = race.seats.filter(({ status }) => status !== "racing");
  const seated = race.seats.some(({ player }) => player === me);
  const settled = ended.some(({ status, player }) => status === "won" || (seated && player !== me));
  return race.host?.owner === me && !settled;
}

/** @param {LoadedSession} session @param {AbortSignal} signal */
export function askToCancel(session, signal) {
  const { id, series } = session.race;
  const wins = series.number > 1 && " The series keeps its wins.";
  liveDialog(
    {
      title: "Cancel this race?",
      content: [el("p", "It ends for everybody, with no result and no replay.", wins)],
      confirm: ["Cancel the race", () => request("POST", `/races/${id}/cancel`), "danger"],
      dismiss: "Keep it",
      applies: () => mayCancel(session.race),
    },
    signal,
  );
}
