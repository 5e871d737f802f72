/** Small things that this browser remembers. Where storage is blocked or full, it forgets. */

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
