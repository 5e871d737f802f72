/** The races that a player makes: against friends, or alone for practice. */

import { rematchButton, startAnother, startPractice } from "../components/races.js";
import { actionButton } from "../lib/feedback.js";

/** @import { Feature } from "../components/hooks.js" */
/** @import { Race } from "../net/messages.js" */

/** @param {Race} race */
const newDealButton = (race) => actionButton("New deal", () => startAnother(race), "primary");

/** @type {Feature} */
export const friendly = {
  raceTypes: {
    rematch: {
      playAgain: (race) => (race.settings.seats > 1 ? rematchButton(race) : newDealButton(race)),
      title({ policy, settings, tally }) {
        if (settings.seats === 1) return "Practice";
        return Object.keys(tally).length ? "Rematch" : policy.title;
      },
      cancelled: ({ race }, reason) => [
        reason,
        actionButton("Make a new race", () => startAnother(race), "primary"),
      ],
      soloWin: (time) => `won in ${time}, in practice`,
    },
    new_deal: {
      playAgain: newDealButton,
      cancelled: ({ race }, reason) => [
        reason,
        actionButton("Practise on a new deal", () => startPractice(race.game), "primary"),
      ],
      soloWin: (time, wholeDeal) =>
        wholeDeal ? `won in ${time}, in practice` : `finished this practice in ${time}`,
      noWin: (wholeDeal) => !wholeDeal,
    },
  },
};
