/** The overlay for streaming software: names, clock and progress, from one race to the next. */

import { mayBeBeaten } from "../components/lag.js";
import { createLiveStandings } from "../components/live-standings.js";
import { openSession } from "../components/page-session.js";
import { timing } from "../components/race-clock.js";
import { byPlace } from "../components/racers.js";
import { awaitReport, runOf } from "../components/report.js";
import { raceTitle, raceType, verdictOf } from "../features/registry.js";
import { find, pageData, setText } from "../lib/dom.js";
import { every } from "../lib/lifetime.js";
import { nameText } from "../lib/names.js";
import { NextRace } from "../screens/overlay/next-race.js";

/** @import { RaceReport } from "../components/report.js" */
/** @import { Race } from "../net/messages.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Game } from "../rules/piles.js" */

const TICK_MS = 100;

/** @type {{race: string, game: Game, rows: number, player: string | null}} */
const { race: raceId, game, rows, player } = pageData();
const standings = createLiveStandings(game);
find(".overlay").append(standings.element);

/** @param {Session} session */
function follow(session) {
  const nextRace = new NextRace(session, player);
  const life = new AbortController();
  /** @type {RaceReport | null | undefined} Undefined until it has been asked for. */
  let report;
  // A timer, since streaming software may give a hidden source no animation frames.
  every(TICK_MS, life.signal, () => {
    const { race, connectionState, cause } = session;
    if (race?.status === "finished" && report === undefined) {
      report = null;
      awaitReport(race.id, life.signal, (given) => {
        report = given;
      });
    }
    if (race) draw(race, session, report ?? null);
    else if (connectionState === "lost") setText(find("#note"), "Reconnecting…");
    find("#cause").hidden = !cause;
    setText(find("#cause"), cause ?? "");
    const next = nextRace.take();
    if (!next) return;
    life.abort();
    session.close();
    follow(next);
  });
}

/** @param {Race} race @param {Session} session @param {RaceReport | null} report */
function draw(race, session, report) {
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
  setText(find("#field"), verdict?.summary ?? (crowd || series(race)));
}

/** The wins so far in a duel's series of rematches, or else the kind of race. @param {Race} race */
function series(race) {
  const { seats } = race;
  const tally = race.final_tally ?? race.tally;
  if (seats.length !== 2 || !Object.keys(tally).length) return raceTitle(race);
  const [first, second] = seats.map((seat) => nameText(seat, seats));
  return `${first} ${seats.map((seat) => tally[seat.player] ?? 0).join("–")} ${second}`;
}

follow(openSession(raceId, game));
