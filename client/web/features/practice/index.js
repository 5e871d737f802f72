/** Practice on a known deal: from a replay, from where a racer was cut off, or once more. */

import { newDealButton, startPractice } from "../../components/races.js";
import { actionButton } from "../../lib/feedback.js";
import { playOnOffer } from "./play-on.js";
import { restartButton } from "./restart.js";
import { wayBack } from "./way-back.js";

/** @import { Feature } from "../../components/hooks.js" */

/** @type {Feature} */
export const practice = {
  nextRace: restartButton,
  menuButton: restartButton,
  resultSections: (result) => [playOnOffer(result)],
  raceTypes: {
    new_deal: {
      playAgain: newDealButton,
      cancelled: ({ race }, reason) => [
        reason,
        actionButton("Practise on a new deal", () => startPractice(race.game), "primary"),
      ],
      menuSection: (session, notify, signal) =>
        wayBack(session, signal, () => notify("There is a rematch. Join it from the Menu.")),
      resultSections: ({ session, signal }) => [session.seat && wayBack(session, signal)],
      soloWin: (time, wholeDeal) =>
        wholeDeal ? `won in ${time}, in practice` : `finished this practice in ${time}`,
      noWin: (wholeDeal) => !wholeDeal,
    },
  },
};
