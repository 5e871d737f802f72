/** The overlay for streaming software: names, clock and progress, from one race to the next. */

import { find, pageData, setText } from "../lib/dom.js";
import { nameText } from "../lib/names.js";
import { Session } from "../race/session.js";
import { kindOf } from "../site/terms.js";
import { Field } from "./field.js";
import { createLanes } from "./lanes.js";
import { Sequel } from "./sequel.js";
import { timing } from "./timing.js";

/** @import { Race } from "../race/messages.js" */

const TICK_MS = 100;

/** @type {{race: string, game: Session["game"], rows: number, player: string | null}} */
const { race: raceId, game, rows, player } = pageData();
const lanes = createLanes(game);
find(".overlay").append(lanes.element);

/** @param {Session} session */
function follow(session) {
  const field = new Field();
  const sequel = new Sequel(session, player);
  // A timer, since streaming software may give a hidden source no animation frames.
  const ticker = setInterval(() => {
    if (session.race) draw(session.race, session, field);
    const next = sequel.take();
    if (!next) return;
    clearInterval(ticker);
    session.close();
    follow(next);
  }, TICK_MS);
}

/** @param {Race} race @param {Session} session @param {Field} field */
function draw(race, session, field) {
  const { time, note, hurry = false } = timing(race, session.now());
  setText(find("[role=timer]"), time);
  setText(find("#note"), session.link === "lost" ? "Reconnecting…" : note);
  find(".overlay").classList.toggle("hurry", hurry);

  const racers = field.ranked(race);
  const shown = racers.slice(0, rows);
  const pinned = race.seats.find((seat) => seat.player === player)?.seat;
  const trailing = racers.slice(rows).find(({ seat }) => seat === pinned);
  if (trailing) shown[rows - 1] = trailing;
  lanes.show(shown, field.roster);
  setText(find("#field"), racers.length > rows ? `${racers.length} racers` : series(race));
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
