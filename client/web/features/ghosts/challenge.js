/** The part of every result that makes a ghost of a run, to race or to send to a friend. */

import { requestAsPlayer } from "../../lib/api.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { plural } from "../../lib/format.js";
import { linkField, localWarning, shareable } from "../../lib/links.js";
import { share } from "../../lib/sharing.js";
import { achievement, raceGhost } from "./ghost.js";

/** @import { Result } from "../../components/hooks.js" */
/** @import { Ghost, GhostReport, GhostTally, GhostVerdict } from "./ghost.js" */

/** @param {Result} result */
export function challengeSections({ session: { race, game, you }, report }) {
  const { against, challenges } = /** @type {GhostReport | null} */ (report) ?? {};
  const challenge = async () => offerChallenge(await makeGhost(race.id), game.name);
  const raceIt = async () => raceGhost((await makeGhost(race.id)).id);
  const buttons = [
    ...(against ? afterGhost(against, you) : []),
    race.reveal && you !== null && actionButton("Challenge a friend", challenge, "small"),
    race.reveal && you === null && actionButton("Race the ghost", raceIt, "small"),
  ];
  return [
    buttons.some(Boolean) && el("div.row.ghost-buttons", buttons),
    challenges && ghostNews(challenges),
  ];
}

/** @param {GhostVerdict} verdict @param {number | null} you */
function afterGhost({ ghost, source }, you) {
  const original = `/r/${source.race}#seat=${source.seat}`;
  return [
    you !== null && actionButton("Try again", () => raceGhost(ghost.id), "small"),
    el("a.button.small", { href: original }, "Watch the original"),
    el("a.button.small", { href: `${ghost.url}#raced` }, "Who has raced it"),
  ];
}

/** @param {number} count */
const times = (count) => (count === 1 ? "once" : `${count} times`);

/** @param {GhostTally} tally */
function ghostNews({ url, raced, beaten }) {
  const record = beaten ? `beaten ${times(beaten)}` : "never beaten";
  return el(
    "p.ghost-news",
    `Your ghost has been raced ${times(raced)}, and ${record}. `,
    el("a", { href: `${url}#raced` }, "See by whom"),
  );
}

/** @param {Ghost} ghost */
function practiceNote({ practice, opening_moves }) {
  if (opening_moves)
    return ` It was from a practice position, ${plural(opening_moves, "move")} in.`;
  return practice ? " It was practice." : "";
}

/** The ghost of the player's own run, or else of the best. @param {string} race @returns {Promise<Ghost>} */
const makeGhost = (race) => requestAsPlayer("POST", `/races/${race}/ghost`);

/** @param {Ghost} ghost @param {string} gameName */
function offerChallenge(ghost, gameName) {
  const url = shareable(ghost.url);
  const invitation = `I ${achievement(ghost)} at ${gameName}.${practiceNote(ghost)} Can you beat that on the same deal? ${url}`;
  const about =
    "Whoever opens this link plays the same deal against a recording of your run, whenever they " +
    "like. They can see this race once theirs has ended, and your profile shows how they did.";
  const dialog = openDialog(
    "Challenge a friend",
    el("h2", "Challenge a friend"),
    el("p.muted", about),
    linkField(url, "The challenge's link"),
    localWarning(url),
    el(
      "div.row.choices",
      actionButton("Done", async () => dialog.close()),
      actionButton("Share the challenge", () => share(invitation, "Challenge copied."), "primary"),
    ),
  );
}
