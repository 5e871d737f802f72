/** A ghost in words, and the link that makes one of a run. */

import { requestAsPlayer } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { plural, raceTime } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";
import { localWarning, shareable } from "../../lib/links.js";
import { share } from "../../lib/sharing.js";

/** @import { SeatStatus } from "../../net/messages.js" */
/** @import { GhostVerdict } from "../../components/report.js" */
/**
 * @typedef {{
 *   id: string, url: string, name: string, bot: boolean, status: SeatStatus, home: number,
 *   score: number, time_ms: number, practice: boolean, opening_moves: number, hurried: boolean,
 * }} Ghost
 */

/** @param {Ghost} ghost */
export const ghostName = (ghost) => `the ghost of ${nameText({ ...ghost, seat: 0 })}`;

/** "Lost to the ghost of Ann". @param {GhostVerdict} verdict */
export function ghostVerdict({ ghost, place, ghost_place }) {
  const verb = place > 1 ? "Lost to" : ghost_place > 1 ? "Beat" : "Tied with";
  return `${verb} ${ghostName(ghost)}`;
}

/** "won in 3:07.4", and whatever makes that less than it seems. @param {Ghost} ghost */
export function outcome(ghost) {
  if (ghost.opening_moves) return `${deed(ghost)} from a practice position`;
  if (ghost.practice) return `${deed(ghost)} in practice`;
  return ghost.hurried ? `${deed(ghost)}, fast-forwarded` : deed(ghost);
}

/** @param {Ghost} ghost */
function deed({ status, score, time_ms, opening_moves }) {
  if (status !== "won") return `scored ${plural(score, "point")}`;
  return `${opening_moves ? "finished" : "won"} in ${raceTime(time_ms)}`;
}

/** @param {Ghost} ghost */
function practiceNote({ practice, opening_moves }) {
  if (opening_moves)
    return ` It was from a practice position, ${plural(opening_moves, "move")} in.`;
  return practice ? " It was practice." : "";
}

/** The ghost of the player's own run, or else of the best. @param {string} race @returns {Promise<Ghost>} */
export const makeGhost = (race) => requestAsPlayer("POST", `/races/${race}/ghost`);

/** @param {Ghost} ghost @param {string} gameName */
export function offerChallenge(ghost, gameName) {
  const url = shareable(ghost.url);
  const link = el("input", { readonly: true, value: url, "aria-label": "The challenge's link" });
  link.addEventListener("focus", () => link.select());
  const dare = `I ${deed(ghost)} at ${gameName}.${practiceNote(ghost)} Can you beat that on the same deal? ${url}`;
  const about =
    "Whoever opens this link plays the same deal against a recording of your run, whenever they " +
    "like. They can see this race once theirs has ended, and your profile shows how they did.";
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { "aria-label": "Challenge a friend" },
    el(
      "div",
      { class: "stack" },
      el("h2", {}, "Challenge a friend"),
      el("p", { class: "muted" }, about),
      link,
      localWarning(url),
      el(
        "div",
        { class: "row choices" },
        actionButton("Done", async () => dialog.close()),
        actionButton("Share the challenge", () => share(dare, "Challenge copied."), "primary"),
      ),
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
