/** The overlay for streaming software: names, clock and progress, from one race to its rematch. */

import { find, pageData, setText } from "../lib/dom.js";
import { nameText } from "../lib/names.js";
import { Session } from "../race/session.js";
import { kindOf } from "../site/terms.js";
import { Field } from "./field.js";
import { createLanes } from "./lanes.js";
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
  /** @type {{id: string, session: Session} | null} */
  let rematch = null;

  // The result stays up until the rematch counts down. One that is cancelled gets a successor.
  function noteChange() {
    const { race } = session;
    if (!race) return;
    field.note(race);
    if (!race.rematch || race.rematch === rematch?.id) return;
    rematch?.session.close();
    rematch = { id: race.rematch, session: new Session(race.rematch, game) };
  }

  // A timer, since streaming software may give a hidden source no animation frames.
  const ticker = setInterval(() => {
    if (session.race) draw(session.race, session, field);
    if (!rematch?.session.race?.starts_at) return;
    clearInterval(ticker);
    session.close();
    follow(rematch.session);
  }, TICK_MS);
  session.subscribe(noteChange);
  noteChange();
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
  const { seats, tally } = race;
  if (seats.length !== 2 || !Object.keys(tally).length) return kindOf(race);
  const [first, second] = seats.map((seat) => nameText(seat, seats));
  return `${first} ${seats.map((seat) => tally[seat.player] ?? 0).join("–")} ${second}`;
}

follow(new Session(raceId, game));
