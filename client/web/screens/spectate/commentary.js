/** A log of the race's main events: lead changes, half way and endings. */

import { Lead } from "../../components/lead.js";
import { appendLine, el } from "../../lib/dom.js";
import { clock, plural, raceTime } from "../../lib/format.js";
import { colourOf, nameText } from "../../lib/names.js";
import { deckSize } from "../../rules/piles.js";

/** @import { Racer } from "../../components/racers.js" */
/** @import { Game } from "../../rules/piles.js" */

const LINES_KEPT = 12;
const LEAD_HOLDS_MS = 2000;

/** @param {Game} game */
export function createCommentary(game) {
  const element = el("div.commentary.stack.small", { role: "log", "aria-label": "Commentary" });
  /** @type {Set<number> | null} */
  let ended = null;
  const lead = new Lead();
  let halfway = false;

  return {
    element,
    /** @param {Racer[]} racers @param {number} elapsed @param {number[]} [idled] */
    follow(racers, elapsed, idled = []) {
      /** @type {(racer: Racer, news: string, at?: number) => void} */
      const say = (racer, news, at = elapsed) => {
        const time = el("span.muted.number", clock(at));
        const text = el("span", `${nameText(racer, racers)} ${news}`);
        appendLine(
          element,
          el("p", { "data-colour": colourOf(racer.seat) }, time, " ", text),
          LINES_KEPT,
        );
      };
      const justArrived = !ended;
      ended ??= new Set();

      for (const racer of [...racers].sort((a, b) => (a.time_ms ?? 0) - (b.time_ms ?? 0))) {
        if (racer.time_ms === null || ended.has(racer.seat)) continue;
        ended.add(racer.seat);
        const stops = idled.includes(racer.seat) ? "is idle, and is stopped" : "stops";
        const ends = racer.status === "stopped" ? stops : "runs out of time";
        const stop = `${ends} on ${plural(racer.score, "point")}.`;
        const win = `is home in ${raceTime(racer.time_ms)}.`;
        say(racer, racer.status === "won" ? win : stop, racer.time_ms);
      }

      const furthest = racers.find(({ home }) => home >= deckSize(game) / 2);
      if (furthest && !halfway && !justArrived) say(furthest, "has half of the cards home.");
      halfway ||= Boolean(furthest);

      const news = lead.seat === null ? "leads." : "takes the lead.";
      const changed = lead.changed(racers, elapsed, justArrived ? 0 : LEAD_HOLDS_MS);
      if (changed && racers[0].status !== "won") say(racers[0], news);
    },
  };
}
