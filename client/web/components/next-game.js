/** The host's "Next game": a rematch with other settings. */

import { playerId } from "../lib/api.js";
import { pageData } from "../lib/dom.js";
import { actionButton } from "../lib/feedback.js";
import { replaceWith } from "../lib/site.js";
import { requestDeal } from "./deal-wait.js";
import { openRaceForm, raceFields } from "./race-form.js";
import { choicesOf, enterRematch, loadRace, visit } from "./races.js";

/** @import { Race } from "../net/messages.js" */
/** @import { Choices } from "./race-form.js" */

/** For a finished race, or for a rematch's lobby, which it replaces. @param {Race} race */
export const nextGameButton = (race) => actionButton("Next game", () => chooseNextGame(race.id));

/** The race is read again, since seats may have been added, or a rematch made. @param {string} id */
async function chooseNextGame(id) {
  const race = await loadRace(id);
  const finished = race.status === "finished";
  const rematch = finished && race.rematch ? await loadRace(race.rematch).catch(() => null) : null;
  if (rematch?.starts_at && rematch.status !== "cancelled") return visit(rematch);

  const base = rematch?.status === "waiting" ? rematch : race;
  const before = choicesOf(base);
  const fields = raceFields(before, pageData());
  const form = {
    title: "Next game",
    action: finished ? "Go to the lobby" : "Change the race",
    main: [fields.game, fields.field],
    more: [fields.deal, fields.audience, fields.details],
  };
  openRaceForm(form, async (chosen) => {
    const changes = differences(before, chosen);
    if (!finished && !Object.keys(changes).length) return;
    const stricter = chosen.seats > 1 && !base.lobby.host_starts && { host_starts: true };
    const path = `/races/${finished ? id : race.series.previous}/rematch`;
    const next = await requestDeal(path, { ...changes, ...stricter });
    // Back must not lead to the lobby that this has replaced.
    if (!finished) return replaceWith(next.url);
    await (sitsOut(base) ? visit(next) : enterRematch(race, next));
  });
}

/** @param {Race} rematch */
const sitsOut = ({ status, lobby }) =>
  status === "waiting" &&
  lobby.reservations.some((each) => each.player === playerId() && each.status === "declined");

/** @param {Record<string, unknown>} before @param {Choices} chosen */
const differences = (before, chosen) =>
  Object.fromEntries(Object.entries(chosen).filter(([name, value]) => value !== before[name]));
