/** A racer's place, name, score and progress: a row of the standings, or a board's title. */

import { el, fill, setText } from "../lib/dom.js";
import { raceTime } from "../lib/format.js";
import { colourOf, nameElement, nameText } from "../lib/names.js";
import { deckSize, packs } from "../rules/piles.js";
import { fullScore } from "../rules/table.js";
import { progressBar, setProgress } from "./progress-bar.js";
import { ending, gotHome, progress, readiness } from "./racers.js";
import { showSignal, signalBars } from "./signal.js";

/** @import { Named } from "../lib/names.js" */
/** @import { Game } from "../rules/piles.js" */
/** @import { Racer } from "./racers.js" */

/**
 * @typedef {object} RowOptions
 * @property {(seat: number) => void} [onPick] It makes the row a button.
 * @property {boolean} [withPack] Whether to draw a card for each of the pack, lit once it is home.
 *   With two packs each stands for two cards, so that the row keeps its size.
 */

/** @param {Game} game @param {RowOptions} options */
export function createRacerRow(game, { onPick, withPack }) {
  const line = fullScore(game);
  const place = el("span.place");
  const who = el("span.racer-row-who.bold");
  const figure = el("strong");
  const unit = el("span.visually-hidden");
  const detail = el("span.racer-row-detail.muted");
  const bar = progressBar();
  const signal = signalBars();
  const pack = Array.from({ length: withPack ? deckSize(game) / packs(game) : 0 }, () => el("i"));
  const parts = [
    [place, " ", who, " ", el("span.racer-row-figure", figure, unit), " ", detail],
    bar,
    withPack && el("span.racer-row-pack", pack),
  ];
  const pick = () => onPick?.(Number(element.dataset.seat));
  /** @type {HTMLElement} */
  const element = onPick
    ? el("button.racer-row.number", { type: "button", onclick: pick }, ...parts)
    : el("div.racer-row.number", ...parts);
  let named = "";
  let shown = "";

  return {
    element,
    /** @param {Racer} racer @param {Named[]} all @param {boolean} [picked] */
    show(racer, all, picked = false) {
      const { seat, status, score, home, time_ms } = racer;
      const name = `${seat} ${nameText(racer, all)}`;
      if (name !== named) {
        named = name;
        Object.assign(element.dataset, { seat, colour: colourOf(seat) });
        fill(who, nameElement(racer, all), signal);
      }
      showSignal(signal, racer);
      const state =
        status === "waiting" ? capitalized(readiness(racer)) : ending(racer) || `${home} home`;
      const showing = [racer.place, state, score, home, picked].join();
      if (showing === shown) return;
      shown = showing;
      const time = status === "won" && !racer.hurried && time_ms !== null && raceTime(time_ms);
      element.dataset.status = status;
      place.dataset.place = status === "waiting" ? "" : `${racer.place}`;
      if (onPick) element.setAttribute("aria-pressed", `${picked}`);
      setText(place, place.dataset.place);
      setText(figure, time || `${score}`);
      setText(unit, time ? "" : " points");
      setText(detail, time ? gotHome(racer) : state);
      setProgress(bar, progress(racer, line));
      const lit = Math.floor(home / packs(game));
      for (const [index, card] of pack.entries()) card.toggleAttribute("data-home", index < lit);
    },
  };
}

/** @param {string} text */
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
