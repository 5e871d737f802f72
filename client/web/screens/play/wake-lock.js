/** Keeps the screen on until `signal` aborts. Plain HTTP has no such lock, and goes without.
 * @param {AbortSignal} signal */
export function keepAwake(signal) {
  async function lock() {
    const held = await navigator.wakeLock?.request("screen").catch(() => null);
    if (signal.aborted) held?.release();
    else signal.addEventListener("abort", () => held?.release());
  }
  // A hidden page loses its lock.
  document.addEventListener("visibilitychange", () => document.hidden || lock(), { signal });
  lock();
}
