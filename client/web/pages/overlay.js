/** The overlay for streaming software: names, clock and progress, from one race to the next. */

import { mayBeBeaten } from "../components/lag.js";
import { createLiveStandings } from "../components/live-standings.js";
import { openSession } from "../components/page-session.js";
import { timing } from "../components/race-clock.js";
import { byPlace } from "../components/racers.js";
import { awaitReport, runOf } from "../components/report.js";
import { inSeries, placeInSeries } from "../components/series.js";
import { raceTitle, raceType, verdictOf } from "../features/registry.js";
import { find, pageData, setText } from "../lib/dom.js";
import { every } from "../lib/lifetime.js";
import { NextRace } from "../screens/overlay/next-race.js";
import { seriesScore } from "../screens/overlay/series-score.js";

/** @import { RaceReport } from "../components/report.js" */
/** @import { Race } from "../net/messages.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Game } from "../rules/piles.js" */

const TICK_MS = 100;

/**
 * @type {{race: string, game: string, games: Record<string, Game>, rows: number,
 *   player: string | null, shows_lobbies: boolean}}
 */
const { race: raceId, game, games, rows, player, shows_lobbies } = pageData();

/** A race's game is known only from its snapshot, which comes before any move. @param {string} id */
function open(id) {
  const session = openSession(id, games[game]);
  session.subscribe((change) => {
    if (change.type !== "snapshot") return;
    // The server has been upgraded, and has a new game.
    if (!games[change.race.game]) return location.reload();
    session.game = games[change.race.game];
  });
  return session;
}

/** @param {Session} session */
function follow(session) {
  const nextRace = new NextRace(session, open, { player, shows_lobbies });
  const life = new AbortController();
  const standings = createLiveStandings(session.game);
  const drawScore = seriesScore(find("#series"), life.signal);
  find(".overlay").append(standings.element);
  setText(find("h1"), session.game.name);
  /** @type {RaceReport | null | undefined} Undefined until it has been asked for. */
  let report;
  // A timer, since streaming software may give a hidden source no animation frames.
  every(TICK_MS, life.signal, tick);
  tick();

  function tick() {
    const { race, connectionState, cause } = session;
    if (race?.status === "finished" && report === undefined) {
      report = null;
      awaitReport(race.id, life.signal, (given) => {
        report = given;
      });
    }
    if (race) drawScore(race);
    if (race) draw(race, session, report ?? null, standings);
    else if (connectionState === "lost") setText(find("#note"), "Reconnecting…");
    find("#cause").hidden = !cause;
    setText(find("#cause"), cause ?? "");
    const next = nextRace.take();
    if (!next) return;
    life.abort();
    session.close();
    standings.element.remove();
    follow(next);
  }
}

/**
 * @param {Race} race @param {Session} session @param {RaceReport | null} report
 * @param {ReturnType<typeof createLiveStandings>} standings
 */
function draw(race, session, report, standings) {
  const { time, note, hurry = false } = timing(race, session.now());
  setText(find("[role=timer]"), time);
  setText(find("#note"), session.connectionState === "lost" ? "Reconnecting…" : note);
  find(".overlay").classList.toggle("hurry", hurry);

  const verdict = verdictOf(race, report);
  const racers = byPlace(race.seats).map((racer) => ({
    ...racer,
    place: verdict?.place ?? racer.place,
    hurried: runOf(report, racer.seat)?.hurried,
    noWin:
      raceType(race).noWin?.(report?.opening_moves === 0) ||
      mayBeBeaten(race, racer, session.now()),
  }));
  const shown = racers.slice(0, rows);
  const pinned = race.seats.find((seat) => seat.player === player)?.seat;
  const trailing = racers.slice(rows).find(({ seat }) => seat === pinned);
  if (trailing) shown[rows - 1] = trailing;
  standings.show(shown, { all: racers });
  const crowd = racers.length > rows && `${racers.length} racers`;
  const title = inSeries(race) ? placeInSeries(race) : crowd || raceTitle(race);
  setText(find("#field"), verdict?.summary ?? title);
}

follow(open(raceId));
