/** Sound effects, synthesised with Web Audio. */

import { preferences } from "./preferences.js";

/** @typedef {[hertz: number, afterSeconds: number, seconds: number, gain: number]} Note */

/** @satisfies {Record<string, Note[]>} */
const SOUNDS = {
  move: [[190, 0, 0.05, 0.12]],
  draw: [[260, 0, 0.035, 0.09]],
  home: [[523, 0, 0.14, 0.05]],
  refused: [[120, 0, 0.11, 0.1]],
  lead: [
    [587, 0, 0.12, 0.04],
    [784, 0.09, 0.18, 0.04],
  ],
  overtaken: [
    [494, 0, 0.12, 0.04],
    [392, 0.09, 0.18, 0.04],
  ],
  warning: [880, 660, 880].map((hertz, step) => /** @type {Note} */ ([hertz, step / 6, 0.2, 0.2])),
  won: [523, 659, 784, 1047].map(
    (hertz, step) => /** @type {Note} */ ([hertz, step / 10, 0.45, 0.05]),
  ),
};

/** @type {AudioContext | undefined} */
let audio;

/** @param {keyof typeof SOUNDS} name @param {number} [semitones] How much higher than usual. */
export function sound(name, semitones = 0) {
  // A browser keeps a page silent until it has been touched.
  if (!preferences.get("sound") || navigator.userActivation?.hasBeenActive === false) return;
  const play = () => playNotes(SOUNDS[name], 2 ** (semitones / 12));
  // Waking the audio device can take longer than a frame, so the card moves first.
  if (document.hidden) play();
  else requestAnimationFrame(() => setTimeout(play));
}

/** @param {Note[]} notes @param {number} pitch */
function playNotes(notes, pitch) {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
  for (const [hertz, after, seconds, gain] of notes) {
    const start = audio.currentTime + after;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: hertz * pitch });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(0, start);
    envelope.gain.linearRampToValueAtTime(gain, start + 0.004);
    envelope.gain.exponentialRampToValueAtTime(0.0001, start + seconds);
    tone.connect(envelope).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds);
  }
}
