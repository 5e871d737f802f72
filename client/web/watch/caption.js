/** A racer's place, name, score and way along the track: a row of the standings, or a board's title. */

import { el, fill, setText } from "../lib/dom.js";
import { raceTime } from "../lib/format.js";
import { lane, nameElement } from "../lib/names.js";
import { ending, entrant, progress } from "./ranking.js";

/** @import { Ranked, Roster } from "./ranking.js" */

/** @param {number} finishLine @param {(seat: number) => void} [onPick] It makes this a button. */
export function createCaption(finishLine, onPick) {
  const place = el("span", { class: "caption-place" });
  const who = el("span", { class: "caption-who" });
  const figure = el("strong");
  const unit = el("span", { class: "visually-hidden" });
  const detail = el("span", { class: "caption-detail" });
  const run = el("span");
  const parts = [
    [place, " ", who, " ", el("span", { class: "caption-figure" }, figure, unit), " ", detail],
    el("span", { class: "caption-rail" }, run),
  ];
  const pick = () => onPick?.(Number(element.dataset.seat));
  /** @type {HTMLElement} */
  const element = onPick
    ? el("button", { type: "button", class: "caption number", onclick: pick }, ...parts)
    : el("div", { class: "caption number" }, ...parts);
  /** @type {Roster | null} */
  let namedFrom = null;
  let shown = "";

  return {
    element,
    /** @param {Ranked} racer @param {Roster} roster @param {boolean} [picked] */
    show(racer, roster, picked = false) {
      const { seat, status, score, home, time_ms } = racer;
      if (namedFrom !== roster || element.dataset.seat !== `${seat}`) {
        namedFrom = roster;
        Object.assign(element.dataset, { seat, lane: lane(seat) });
        fill(who, nameElement(entrant(roster, seat), roster));
      }
      const showing = [racer.place, status, score, home, time_ms, picked].join();
      if (showing === shown) return;
      shown = showing;
      const time = status === "won" && time_ms !== null && raceTime(time_ms);
      Object.assign(element.dataset, { status, place: racer.place });
      if (onPick) element.ariaPressed = `${picked}`;
      setText(place, `${racer.place}`);
      setText(figure, time || `${score}`);
      setText(unit, time ? "" : " points");
      setText(detail, time ? "Won" : ending(racer) || `${home} home`);
      run.style.scale = `${progress(racer, finishLine)} 1`;
    },
  };
}
