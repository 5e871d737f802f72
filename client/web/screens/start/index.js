/** The buttons that start a race, on the home page and the rules pages. */

import { chooseBot } from "../../components/bot-dialog.js";
import { raceBot, startPractice, startRace } from "../../components/races.js";
import { FEATURE_ACTIONS } from "../../features/registry.js";
import { handleActions } from "../../lib/feedback.js";
import { openCustomRace } from "./custom-race.js";

handleActions({
  ...FEATURE_ACTIONS,
  race: ({ game }) => startRace({ game }),
  practice: ({ game }) => startPractice(game),
  bot: ({ game }) => chooseBot("Race a bot", (level) => raceBot(game, level)),
  custom: ({ game }) => openCustomRace(game),
  numbered: ({ game }) => openCustomRace(game, { numbered: true }),
  listed: ({ game }) => openCustomRace(game, { listed: true }),
});
