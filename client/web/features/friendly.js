/** The races that a player makes: against friends, or alone for practice. */

import { newDealButton, rematchButton, startAnother } from "../components/races.js";
import { actionButton } from "../lib/feedback.js";

/** @import { Feature } from "../components/hooks.js" */

/** @type {Feature} */
export const friendly = {
  raceTypes: {
    rematch: {
      playAgain: (race) => (race.settings.seats > 1 ? rematchButton(race) : newDealButton(race)),
      title({ policy, settings, series, tally }) {
        if (settings.seats === 1) return "Practice";
        if (series.number === 1 && !Object.keys(tally).length) return policy.title;
        return policy.rated ? "Rated rematch" : "Rematch";
      },
      cancelled: ({ race }, reason) => [
        reason,
        actionButton("Make a new race", () => startAnother(race), "primary"),
      ],
      soloWin: (time) => `won in ${time}, in practice`,
    },
  },
};
