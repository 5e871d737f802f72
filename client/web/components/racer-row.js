/** A racer's place, name, score and way along the track: a row of the standings, or a board's title. */

import { el, fill, setText } from "../lib/dom.js";
import { raceTime } from "../lib/format.js";
import { colourOf, nameElement } from "../lib/names.js";
import { PACK_SIZE } from "../rules/cards.js";
import { ending, entrant, gotHome, progress } from "./racers.js";

/** @import { Ranked, Roster } from "./racers.js" */

/**
 * @typedef {object} RowOptions
 * @property {(seat: number) => void} [onPick] It makes the caption a button.
 * @property {boolean} [withPack] Whether to draw a card for each of the pack, lit once it is home.
 */

/** @param {number} finishLine @param {RowOptions} options */
export function createRacerRow(finishLine, { onPick, withPack }) {
  const place = el("span", { class: "caption-place" });
  const who = el("span", { class: "caption-who" });
  const figure = el("strong");
  const unit = el("span", { class: "visually-hidden" });
  const detail = el("span", { class: "caption-detail" });
  const run = el("span");
  const pack = Array.from({ length: withPack ? PACK_SIZE : 0 }, () => el("i"));
  const parts = [
    [place, " ", who, " ", el("span", { class: "caption-figure" }, figure, unit), " ", detail],
    el("span", { class: "caption-rail" }, run),
    withPack && el("span", { class: "caption-pack" }, pack),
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
        Object.assign(element.dataset, { seat, colourOf: colourOf(seat) });
        fill(who, nameElement(entrant(roster, seat), roster));
      }
      const state = status === "waiting" ? readiness(racer) : ending(racer) || `${home} home`;
      const showing = [racer.place, state, score, home, picked].join();
      if (showing === shown) return;
      shown = showing;
      const time = status === "won" && !racer.hurried && time_ms !== null && raceTime(time_ms);
      Object.assign(element.dataset, { status, place: racer.place });
      if (onPick) element.setAttribute("aria-pressed", `${picked}`);
      setText(place, status === "waiting" ? "" : `${racer.place}`);
      setText(figure, time || `${score}`);
      setText(unit, time ? "" : " points");
      setText(detail, time ? gotHome(racer) : state);
      run.style.transform = `scaleX(${progress(racer, finishLine)})`;
      for (const [index, card] of pack.entries()) card.toggleAttribute("data-home", index < home);
    },
  };
}

/** @param {Ranked} racer */
function readiness({ ready, away }) {
  if (away) return ready ? "Ready, but away" : "Away";
  return ready ? "Ready" : "Not ready";
}
