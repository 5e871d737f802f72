/** A ghost in words, and the link that makes one of a run. */

import { requestAsPlayer } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { plural, raceTime } from "../lib/format.js";
import { nameText } from "../lib/names.js";
import { share } from "./sharing.js";

/** @import { SeatStatus } from "../race/messages.js" */
/** @typedef {{status: SeatStatus, score: number, time_ms: number}} Run */
/** @typedef {Run & {id: string, url: string, name: string, bot: boolean}} Ghost */

/** @param {Ghost} ghost */
export const ghostName = (ghost) => `the ghost of ${nameText({ ...ghost, seat: 0 })}`;

/** @param {Run} run */
export const outcome = ({ status, score, time_ms }) =>
  status === "won" ? `won in ${raceTime(time_ms)}` : `scored ${plural(score, "point")}`;

/** Wins go by time, and all else by score. @param {string} who @param {Run} run @param {Ghost} ghost */
export function againstGhost(who, run, ghost) {
  const wins = [run, ghost].filter(({ status }) => status === "won").length;
  const lead = wins === 2 ? ghost.time_ms - run.time_ms : run.score - ghost.score;
  const ahead = wins === 1 ? run.status === "won" : lead > 0;
  const seconds = (Math.abs(lead) / 1000).toFixed(Math.abs(lead) < 100 ? 3 : 1);
  const margin = [` by ${plural(Math.abs(lead), "point")}`, "", ` by ${seconds} seconds`][wins];
  if (!lead && wins !== 1) return `${who} tied with ${ghostName(ghost)}.`;
  return `${who} ${ahead ? "beat" : "lost to"} ${ghostName(ghost)}${margin}. It ${outcome(ghost)}.`;
}

/** The ghost of the player's own run, or else of the best. @param {string} race @returns {Promise<Ghost>} */
export const makeGhost = (race) => requestAsPlayer("POST", `/races/${race}/ghost`);

/** @param {Ghost} ghost @param {string} gameName */
export function offerChallenge(ghost, gameName) {
  const url = new URL(ghost.url, location.href).href;
  const link = el("input", { readonly: true, value: url, "aria-label": "The challenge's link" });
  link.addEventListener("focus", () => link.select());
  const dare = `I ${outcome(ghost)} at ${gameName}. Can you beat that on the same deal? ${url}`;
  const about =
    "Whoever opens this link plays the same deal against a recording of your run, whenever they " +
    "like. They can see this race once theirs has ended.";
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
