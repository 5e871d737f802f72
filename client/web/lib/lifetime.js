/** Work that lasts until a signal aborts. */

/** @param {AbortSignal} signal @param {() => unknown} cleanUp */
export const onAbort = (signal, cleanUp) => signal.addEventListener("abort", cleanUp);

/** @param {number} ms @param {AbortSignal} signal @param {() => unknown} action */
export function every(ms, signal, action) {
  const timer = setInterval(action, ms);
  onAbort(signal, () => clearInterval(timer));
}
