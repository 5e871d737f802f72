/** Races against a recording of an earlier run. */

import { el, setText } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { challengeSections } from "./challenge.js";
import { ghostName, ghostOf, outcome, raceGhost } from "./ghost.js";
import { followGhost } from "./rival.js";
import { ghostVerdict } from "./verdict.js";

/** @import { Feature } from "../../components/hooks.js" */

/** @type {Feature} */
export const ghosts = {
  actions: { ghost: ({ ghost }) => raceGhost(ghost) },
  resultSections: challengeSections,
  raceTypes: {
    ghost: {
      lobbyNote({ race }) {
        const note = el("span");
        ghostOf(race).then(
          (ghost) => setText(note, `Against ${ghostName(ghost)}, a recording: ${outcome(ghost)}.`),
          () => setText(note, "Against a recording."),
        );
        return note;
      },
      cancelled: ({ race }, reason) => [
        reason,
        actionButton("Race the ghost", async () => raceGhost((await ghostOf(race)).id), "primary"),
      ],
      rivals: followGhost,
      verdict: ghostVerdict,
      soloWin: (time) => `got home in ${time}`,
      noWin: () => true,
    },
  },
};
