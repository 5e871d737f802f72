/** The overlay for streaming software: names, clock and progress, from one race to the next. */

import { ghostVerdict } from "../features/ghosts/ghost.js";
import { find, pageData, setText } from "../lib/dom.js";
import { nameText } from "../lib/names.js";
import { awaitReport, runOf } from "../components/report.js";
import { Session } from "../net/session.js";
import { kindOf } from "../components/terms.js";
import { Field } from "../components/roster.js";
import { createLanes } from "../components/live-standings.js";
import { Sequel } from "../screens/overlay/next-race.js";
import { timing } from "../components/race-clock.js";

/** @import { Race } from "../net/messages.js" */
/** @import { Report } from "../components/report.js" */

const TICK_MS = 100;

/** @type {{race: string, game: Session["game"], rows: number, player: string | null}} */
const { race: raceId, game, rows, player } = pageData();
const lanes = createLanes(game);
find(".overlay").append(lanes.element);

/** @param {Session} session */
function follow(session) {
  const field = new Field();
  const sequel = new Sequel(session, player);
  const life = new AbortController();
  /** @type {Report | null | undefined} Undefined until it has been asked for. */
  let report;
  // A timer, since streaming software may give a hidden source no animation frames.
  const ticker = setInterval(() => {
    const { race, link, cause } = session;
    if (race?.status === "finished" && report === undefined) {
      report = null;
      awaitReport(race.id, life.signal, (given) => {
        report = given;
      });
    }
    if (race) draw(race, session, field, report ?? null);
    else if (link === "lost") setText(find("#note"), "Reconnecting…");
    find("#cause").hidden = !cause;
    setText(find("#cause"), cause ?? "");
    const next = sequel.take();
    if (!next) return;
    clearInterval(ticker);
    life.abort();
    session.close();
    follow(next);
  }, TICK_MS);
}

/** @param {Race} race @param {Session} session @param {Field} field @param {Report | null} report */
function draw(race, session, field, report) {
  const { time, note, hurry = false } = timing(race, session.now());
  setText(find("[role=timer]"), time);
  setText(find("#note"), session.link === "lost" ? "Reconnecting…" : note);
  find(".overlay").classList.toggle("hurry", hurry);

  const against = report?.against;
  const racers = field.ranked(race).map((racer) => ({
    ...racer,
    place: against?.place ?? racer.place,
    hurried: runOf(report, racer.seat)?.hurried,
    noWin: race.kind === "ghost" || race.kind === "practice",
  }));
  const shown = racers.slice(0, rows);
  const pinned = race.seats.find((seat) => seat.player === player)?.seat;
  const trailing = racers.slice(rows).find(({ seat }) => seat === pinned);
  if (trailing) shown[rows - 1] = trailing;
  lanes.show(shown, field.roster);
  const crowd = racers.length > rows && `${racers.length} racers`;
  setText(find("#field"), against ? ghostVerdict(against) : crowd || series(race));
}

/** The wins so far in a duel's series of rematches, or else the kind of race. @param {Race} race */
function series(race) {
  const { seats } = race;
  const tally = race.final_tally ?? race.tally;
  if (seats.length !== 2 || !Object.keys(tally).length) return kindOf(race);
  const [first, second] = seats.map((seat) => nameText(seat, seats));
  return `${first} ${seats.map((seat) => tally[seat.player] ?? 0).join("–")} ${second}`;
}

follow(new Session(raceId, game));
