/** The screen of a race that was called off before its start. */

import { afterCancelledMatch } from "../league/lobby.js";
import { actionButton } from "../lib/feedback.js";
import { deadEnd } from "./dead-ends.js";
import { startAnother, startRace } from "./races.js";

/** @import { Race } from "../race/messages.js" */

export const { mount } = deadEnd("This race was cancelled", (session) => {
  const race = /** @type {Race} */ (session.race);
  const { kind, game, start_by } = race;
  if (kind === "match") return afterCancelledMatch(session);
  const again = () => (kind === "friendly" ? startAnother(race) : startRace({ game }));
  return [
    session.now() >= start_by ? "Nobody started it in time." : "A player left before the start.",
    actionButton("Make a new race", again, "primary"),
  ];
});
