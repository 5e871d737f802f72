/** The scrubber, the buttons under it, and their keys. */

import { iconButton, setIcon } from "../../components/icons.js";
import { el, keyList, setText } from "../../lib/dom.js";
import { raceTime } from "../../lib/format.js";
import { SPEEDS } from "./playback.js";

/** @import { Playback } from "./playback.js" */

const SKIP_MS = 10_000;

/** @param {Playback} playback */
export function createControls(playback) {
  const { duration } = playback.timeline;
  /** @type {HTMLInputElement} */
  const scrubber = el("input.scrubber", {
    type: "range",
    "aria-label": "Time",
    max: duration,
    step: "any",
    oninput: () => playback.seek(scrubber.valueAsNumber),
  });
  const toggle = iconButton("play", "Play", () => playback.toggle());
  toggle.classList.add("primary");
  const time = el("strong");
  /** @type {HTMLSelectElement} */
  const speed = el(
    "select",
    { "aria-label": "Speed", onchange: () => playback.set({ speed: Number(speed.value) }) },
    SPEEDS.map((value) => el("option", { value }, `${value}×`)),
  );
  const buttons = el(
    "div.replay-buttons",
    el("p.number", time, el("span.muted", ` / ${raceTime(duration)}`)),
    el(
      "div",
      iconButton("start", "To the start", () => playback.goTo(0)),
      iconButton("back", "Previous move", () => playback.goTo(playback.move - 1)),
      toggle,
      iconButton("forward", "Next move", () => playback.goTo(playback.move + 1)),
      iconButton("end", "To the end", () => playback.goTo(Infinity)),
    ),
    speed,
  );
  return {
    elements: [scrubber, buttons],
    update() {
      const { moment, playing } = playback;
      scrubber.valueAsNumber = moment.at;
      // A value that changed many times a second would flood a screen reader.
      if (!playing) {
        scrubber.setAttribute("aria-valuetext", `${raceTime(moment.at)}, move ${playback.move}`);
      }
      setText(time, raceTime(moment.at));
      setIcon(toggle, playing ? "pause" : "play", playing ? "Pause" : "Play");
      if (speed.value !== `${playback.speed}`) speed.value = `${playback.speed}`;
    },
  };
}

/** @type {{keys: string[], does: string, act(playback: Playback, sign: number): void}[]} */
const SHORTCUTS = [
  { keys: ["Space"], does: "Play or pause", act: (p) => p.toggle() },
  { keys: ["←", "→"], does: "A move back or on", act: (p, sign) => p.goTo(p.move + sign) },
  { keys: ["J", "L"], does: "Ten seconds", act: (p, sign) => p.seek(p.moment.at + sign * SKIP_MS) },
  {
    keys: ["Home", "End"],
    does: "The start or the end",
    act: (p, sign) => p.goTo(sign * Infinity),
  },
  { keys: ["P", "N"], does: "Previous or next racer", act: pickNeighbour },
  { keys: ["-", "+"], does: "Slower or faster", act: changeSpeed },
  { keys: ["F"], does: "Face-down cards", act: (p) => p.set({ faceUp: !p.faceUp }) },
];

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", "=": "+" };

/**
 * The arrows work anywhere on the page. The other keys have other uses there, so they wait until
 * the replay has the focus.
 * @param {Playback} playback @param {HTMLElement} viewer @param {AbortSignal} signal
 */
export function listenForKeys(playback, viewer, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
    if (target.closest("dialog, select, textarea, input:not([type=range], [type=checkbox])"))
      return;
    const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
    const focused = viewer.parentElement?.contains(target);
    if (!focused && !key.startsWith("Arrow")) return;
    if (name === "Space" && target.matches("button, summary, [type=checkbox]")) return;
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(name));
    if (!shortcut) return;
    event.preventDefault();
    if (!focused) viewer.focus();
    shortcut.act(playback, shortcut.keys[0] === name ? -1 : 1);
  }
  document.addEventListener("keydown", press, { signal });
}

export function keyHelp() {
  const keys = keyList(SHORTCUTS.map(({ keys, does }) => [keys, does]));
  return el("details.replay-keys.small", el("summary", "Keys"), keys);
}

/** @param {Playback} playback @param {number} sign */
function pickNeighbour(playback, sign) {
  const { runs } = playback.timeline;
  playback.pick(runs[(runs.indexOf(playback.run) + sign + runs.length) % runs.length].seat);
}

/** @param {Playback} playback @param {number} sign */
function changeSpeed(playback, sign) {
  playback.set({ speed: SPEEDS[SPEEDS.indexOf(playback.speed) + sign] ?? playback.speed });
}
