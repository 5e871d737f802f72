/** The screen of a race that was cancelled before its start. */

import { messageScreen } from "../../components/message-screen.js";
import { raceType } from "../../features/registry.js";

export const mount = messageScreen("This race was cancelled", (session) => {
  const { race, you } = session;
  const left = `${race.cancelled_by === you ? "You" : "A player"} left before the start.`;
  const reason = race.cancelled_by === null ? "Nobody started it in time." : left;
  return raceType(race).cancelled(session, reason);
});
