/** A race on an overlay: its clock, and its leaders' progress. */

import { mayBeBeaten } from "../../components/lag.js";
import { createLiveStandings } from "../../components/live-standings.js";
import { openSession } from "../../components/page-session.js";
import { timing } from "../../components/race-clock.js";
import { byPlace } from "../../components/racers.js";
import { awaitReport, runOf } from "../../components/report.js";
import { raceType, verdictOf } from "../../features/registry.js";
import { find, setText } from "../../lib/dom.js";
import { onAbort } from "../../lib/lifetime.js";
import { leading, showClock } from "./frame.js";

/** @import { RaceReport } from "../../components/report.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { Session } from "../../net/session.js" */
/** @import { Game } from "../../rules/piles.js" */
/** @import { Options } from "./frame.js" */

/**
 * A race's game is known only from its snapshot, which comes before any move.
 * @param {string} id @param {Record<string, Game>} games
 */
export function openAnyRace(id, games) {
  const session = openSession(id, Object.values(games)[0]);
  session.subscribe((change) => {
    if (change.type !== "snapshot") return;
    // The server has been upgraded, and has a new game.
    if (!games[change.race.game]) return location.reload();
    session.game = games[change.race.game];
  });
  return session;
}

/**
 * @param {Session} session It has had its snapshot. @param {Options} options
 * @param {AbortSignal} signal @returns {(race: Race, title: string) => void} Draws the race.
 */
export function mountRace(session, options, signal) {
  const standings = createLiveStandings(session.game);
  find(".overlay").append(standings.element);
  onAbort(signal, () => standings.element.remove());
  setText(find("h1"), session.game.name);
  /** @type {RaceReport | null | undefined} Undefined until it has been asked for. */
  let report;

  return (race, title) => {
    if (race.status === "finished" && report === undefined) {
      report = null;
      awaitReport(race.id, signal, (given) => {
        report = given;
      });
    }
    const verdict = verdictOf(race, report ?? null);
    const racers = byPlace(race.seats).map((racer) => ({
      ...racer,
      place: verdict?.place ?? racer.place,
      hurried: runOf(report ?? null, racer.seat)?.hurried,
      noWin:
        raceType(race).noWin?.(report?.opening_moves === 0) ||
        mayBeBeaten(race, racer, session.now()),
    }));
    const pinned = race.seats.find(({ player }) => player === options.player)?.seat;
    standings.show(
      leading(racers, options.rows, ({ seat }) => seat === pinned),
      { all: racers },
    );
    const clock = timing(race, session.now());
    // In a tournament, "Final" would be read as the name of the round.
    showClock(
      race.tournament && race.status === "finished" ? { ...clock, note: "Finished" } : clock,
    );
    setText(find("#field"), verdict?.summary ?? title);
  };
}
