/** The race's turns, in words: for the eye, and for screen readers. */

import { entrant } from "../../components/racers.js";
import { el } from "../../lib/dom.js";
import { clock, plural, raceTime } from "../../lib/format.js";
import { colourOf, nameText } from "../../lib/names.js";
import { PACK_SIZE } from "../../rules/cards.js";

/** @import { Ranked, Roster } from "../../components/racers.js" */

const LINES_KEPT = 12;
/** A lead counts once it has lasted this long, so that a close race does not chatter. */
const LEAD_HOLDS_MS = 2000;

export function createCommentary() {
  const element = el("div", { class: "commentary small", role: "log", "aria-label": "Commentary" });
  /** @type {Set<number> | null} */
  let ended = null;
  /** @type {number | null} */
  let leader = null;
  /** @type {{seat: number, since: number} | null} */
  let ahead = null;
  let halfway = false;

  return {
    element,
    /** @param {Ranked[]} racers @param {Roster} roster @param {number} elapsed */
    follow(racers, roster, elapsed) {
      /** @type {(racer: Ranked, news: string, at?: number) => void} */
      const say = ({ seat }, news, at = elapsed) => {
        const time = el("span", { class: "muted number" }, clock(at));
        const text = el("span", {}, `${nameText(entrant(roster, seat), roster)} ${news}`);
        element.append(el("p", { "data-colourOf": colourOf(seat) }, time, " ", text));
        if (element.children.length > LINES_KEPT) element.firstElementChild?.remove();
      };
      const justArrived = !ended;
      ended ??= new Set();

      for (const racer of [...racers].sort((a, b) => (a.time_ms ?? 0) - (b.time_ms ?? 0))) {
        if (racer.time_ms === null || ended.has(racer.seat)) continue;
        ended.add(racer.seat);
        const stop = `stops on ${plural(racer.score, "point")}.`;
        const win = `is home in ${raceTime(racer.time_ms)}.`;
        say(racer, racer.status === "won" ? win : stop, racer.time_ms);
      }

      const [first, second] = racers;
      const furthest = racers.find(({ home }) => home >= PACK_SIZE / 2);
      if (furthest && !halfway && !justArrived) say(furthest, "has half of the cards home.");
      halfway ||= Boolean(furthest);

      if (!second || second.place === 1 || first.status === "won") return;
      if (ahead?.seat !== first.seat) ahead = { seat: first.seat, since: elapsed };
      if (leader === first.seat || (!justArrived && elapsed - ahead.since < LEAD_HOLDS_MS)) return;
      say(first, leader === null ? "leads." : "takes the lead.");
      leader = first.seat;
    },
  };
}
