/** Rated races against whoever else is waiting. */

import { rematchButton } from "../../components/races.js";
import { actionButton } from "../../lib/feedback.js";
import { afterCancelledMatch, lobbyNote } from "./lobby.js";
import { quickMatch } from "./queue.js";

/** @import { Feature } from "../../components/hooks.js" */

/** @type {Feature} */
export const quickMatches = {
  actions: { match: ({ game }) => quickMatch(game) },
  raceTypes: {
    new_opponent: { lobbyNote, playAgain: rematchButton, cancelled: afterCancelledMatch },
  },
  // A match's rematches are friendly races with the same settings, and get the button too.
  nextRace({ game, policy, settings, seats, tournament }, you) {
    const asMatch =
      settings.seats === 2 && settings.watch === "sealed" && !seats.some((s) => s.bot);
    const offered = you !== null && !tournament && (policy.follows === "new_opponent" || asMatch);
    return offered && actionButton("New opponent", () => quickMatch(game));
  },
};
