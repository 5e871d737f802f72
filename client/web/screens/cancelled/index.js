/** The screen of a race that was called off before its start. */

import { afterCancelledMatch } from "../../features/quick-match/lobby.js";
import { playDaily, raceGhost } from "../../features/daily.js";
import { request } from "../../lib/api.js";
import { actionButton } from "../../lib/feedback.js";
import { deadEnd } from "../../components/message-screen.js";
import { startAnother, startPractice } from "../../components/races.js";

/** @import { Race } from "../../net/messages.js" */

/** @type {Record<Exclude<Race["kind"], "match">, [string, (race: Race) => Promise<unknown>]>} */
const WAYS_ON = {
  friendly: ["Make a new race", startAnother],
  practice: ["Practise on a new deal", ({ game }) => startPractice(game)],
  daily: ["Play today's deal", ({ game }) => playDaily(game)],
  ghost: ["Race the ghost", raceSameGhost],
};

export const { mount } = deadEnd("This race was cancelled", (session) => {
  const race = /** @type {Race} */ (session.race);
  if (race.kind === "match") return afterCancelledMatch(session);
  const [label, goOn] = WAYS_ON[race.kind];
  return [reason(race, session.you), actionButton(label, () => goOn(race), "primary")];
});

/** @param {Race} race @param {number | null} you */
function reason({ cancelled_by, kind }, you) {
  const unused = kind === "daily" && you !== null ? " That did not use up your try." : "";
  if (cancelled_by === null) return `Nobody started it in time.${unused}`;
  return `${cancelled_by === you ? "You" : "A player"} left before the start.${unused}`;
}

/** @param {Race} race */
async function raceSameGhost({ id }) {
  const ghost = await request("GET", `/races/${id}/pace`);
  return raceGhost(ghost.id);
}
