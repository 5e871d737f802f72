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
