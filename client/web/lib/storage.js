/** Small values in localStorage. If storage is blocked or full, they are lost. */

/** @template Value @param {string} key @param {Value} fallback @returns {Value} */
export function remembered(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(`samedeal:${key}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`samedeal:${key}`, JSON.stringify(value));
  } catch {
    // Nothing kept here is needed.
  }
}
