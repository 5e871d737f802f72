/** Tells the racer what the server has said. */

import { duration, raceTime } from "../../lib/format.js";
import { nameText } from "../../lib/names.js";
import { sound } from "../../lib/sound.js";
import { cardName } from "../../rules/cards.js";
import { END_WAITS } from "./offline.js";

/** @import { Change } from "../../net/session.js" */
/** @import { Play } from "./index.js" */

/** @param {Play} play @param {Change} change */
export function announceChange({ session, notify, announce, refuse }, change) {
  if (change.type === "rolled_back") refuse(change.reason);
  const pending = change.type === "predicted" || change.type === "connection";
  if (pending && session.stalled && session.position.ended && session.seat.status === "racing") {
    notify(END_WAITS);
  }
  if (change.type === "moved" && change.seat === session.you) {
    const verb = change.move === "draw" ? "Drew" : "Turned up";
    if (change.revealed.length)
      announce(`${verb} ${change.revealed.map(cardName).join(", then ")}.`);
  }
  if (change.type !== "seat_ended") return;
  const { seats } = session.race;
  const racer = seats.find(({ seat }) => seat === change.seat);
  const time = raceTime(change.time_ms);
  if (racer === session.seat) {
    if (change.status !== "won") return;
    notify(`All cards home, in ${time}.`);
    sound("won");
  } else if (racer && change.status === "won") {
    const left = duration(Math.round(session.timeLeft() / 1000));
    notify(`${nameText(racer, seats)} has finished in ${time}. You have ${left} left.`);
  } else if (racer && session.race.host?.idled.includes(racer.seat)) {
    notify(`The host has ended the idle run of ${nameText(racer, seats)}.`);
  } else if (racer && change.status === "stopped") {
    notify(`${nameText(racer, seats)} has stopped on ${change.score} points.`);
  }
}
