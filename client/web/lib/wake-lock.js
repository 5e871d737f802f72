/** Keeps the device's screen on. Plain HTTP has no such lock, and goes without. */

import { onAbort } from "./lifetime.js";

/** @param {AbortSignal} signal Releases the lock. */
export function keepAwake(signal) {
  async function lock() {
    const held = await navigator.wakeLock?.request("screen").catch(() => null);
    if (signal.aborted) held?.release();
    else onAbort(signal, () => held?.release());
  }
  // A hidden page loses its lock.
  document.addEventListener("visibilitychange", () => document.hidden || lock(), { signal });
  lock();
}

/** A function that holds the lock for as long as it was last called with true. */
export function wakeSwitch() {
  /** @type {AbortController | null} */
  let awake = null;
  return (/** @type {boolean} */ on) => {
    if (on === (awake !== null)) return;
    awake?.abort();
    awake = on ? new AbortController() : null;
    if (awake) keepAwake(awake.signal);
  };
}
