/** The clock, the score and the racer's place. */

import { el, setText } from "../../lib/dom.js";
import { clock, duration, timeLeft } from "../../lib/format.js";

/** @import { Play } from "./index.js" */

/** In the last minute, the time that is left matters more than the time that has gone. */
const HURRY_MS = 60_000;
const WARNINGS_MS = [HURRY_MS, 10_000];

/** @param {Play} play @param {() => string | null} place As in "2nd of 3". */
export function createScoreboard({ session, announce }, place) {
  const [time, limit] = [el("strong", { role: "timer" }), el("span")];
  const [score, rank] = [el("strong", { "data-score": true }), el("span")];
  const timing = el("p", time, " ", limit);
  const gone = () => session.seat.time_ms ?? session.elapsed();
  let leftBefore = session.timeLeft();

  return {
    element: el("div.play-scoreboard.number", timing, el("p", score, " ", rank)),
    describe: () => `${timeLeft(session.timeLeft())} left. ${session.position.score} points.`,
    update() {
      const leftNow = session.timeLeft();
      const ended = session.seat.time_ms !== null;
      const hurry = leftNow <= HURRY_MS && !ended;
      timing.classList.toggle("hurry", hurry);
      setText(time, hurry ? timeLeft(leftNow) : clock(gone()));
      setText(limit, ended ? "time" : hurry ? "left" : `${timeLeft(leftNow)} left`);
      setText(score, String(session.position.score));
      setText(rank, place() ?? "points");
      if (!ended && WARNINGS_MS.some((ms) => leftNow <= ms && ms < leftBefore)) {
        announce(`${duration(Math.ceil(leftNow / 1000))} left.`);
      }
      leftBefore = leftNow;
    },
  };
}
