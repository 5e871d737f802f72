/** The overlay for streaming software: names, clock and progress, from one race to the next. */

import { inSeries, placeInSeries } from "../components/series.js";
import { raceTitle } from "../features/registry.js";
import { find, pageData } from "../lib/dom.js";
import { every } from "../lib/lifetime.js";
import { showConnection, TICK_MS } from "../screens/overlay/frame.js";
import { NextRace } from "../screens/overlay/next-race.js";
import { mountRace, openAnyRace } from "../screens/overlay/race.js";
import { seriesScore } from "../screens/overlay/series-score.js";

/** @import { Race } from "../net/messages.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Game } from "../rules/piles.js" */

/**
 * @type {{race: string, games: Record<string, Game>, rows: number, player: string | null,
 *   shows_lobbies: boolean}}
 */
const { race: raceId, games, rows, player, shows_lobbies } = pageData();

/** @param {string} id */
const open = (id) => openAnyRace(id, games);

/** @param {Session} session */
function follow(session) {
  const nextRace = new NextRace(session, open, { player, shows_lobbies });
  const life = new AbortController();
  const drawScore = seriesScore(find("#series"), life.signal);
  /** @type {ReturnType<typeof mountRace> | undefined} */
  let drawRace;
  every(TICK_MS, life.signal, tick);
  tick();

  function tick() {
    const { race } = session;
    if (race) {
      drawRace ??= mountRace(session, { rows, player }, life.signal);
      drawRace(race, titleOf(race));
      drawScore(race);
    }
    showConnection(session);
    const next = nextRace.take();
    if (!next) return;
    life.abort();
    session.close();
    follow(next);
  }
}

/** @param {Race} race */
function titleOf(race) {
  if (inSeries(race)) return placeInSeries(race);
  return race.seats.length > rows ? `${race.seats.length} racers` : raceTitle(race);
}

follow(open(raceId));
