/** Rewrites the times that the server wrote in UTC in the reader's own zone. */

/** @type {Intl.DateTimeFormatOptions} */
const TIME = { hour: "numeric", minute: "2-digit" };
/** @type {Intl.DateTimeFormatOptions} */
const DAY = { weekday: "short", month: "short", day: "numeric" };

/** @param {ParentNode} [root] */
export function showLocalTimes(root = document) {
  const now = new Date();
  for (const element of root.querySelectorAll("time")) {
    const date = new Date(element.dateTime);
    const today = date.toDateString() === now.toDateString();
    const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
    const day = today ? "today" : date.toLocaleDateString("en", { ...DAY, year });
    element.textContent = `${day} at ${date.toLocaleTimeString("en", TIME)}`;
  }
}
