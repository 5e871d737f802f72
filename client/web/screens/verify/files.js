/** What kind of file a visitor has brought. Only the server judges it. */

/** @import { RaceRecord } from "../replay/timeline.js" */

/**
 * @typedef {{kind: "json", record: (RaceRecord & {game?: unknown}) | null} | {kind: "moves", text: string} | {kind: "other"}} Contents
 *   `record` is null where only the server can read it, or say what is wrong with it.
 *   It has a `game` if it is a list of moves with its deal.
 */

const MOVE = /\b(draw|[tfrw]\d*[-\u2010-\u2014\u2212][tf]\d*)\b/i;

/** @param {Blob} file @returns {Promise<Contents>} */
export async function contentsOf(file) {
  const text = await readText(file);
  // Without a byte order mark that the browser knows, wide text has NULs between its letters.
  const startsAsJson = /^[\s\0\ufffd]*([{[]|$)/.test(text.slice(0, 1000));
  if (startsAsJson || /"samedeal-(record|tournament)\//.test(text)) {
    const parsed = parse(text);
    const solution = Array.isArray(parsed)
      ? parsed
      : !parsed?.game && !parsed?.format && parsed?.moves;
    const isMoves = Array.isArray(solution) && solution.every((move) => typeof move === "string");
    return isMoves
      ? { kind: "moves", text: solution.join("\n") }
      : { kind: "json", record: parsed };
  }
  // The server names a web page as such.
  if (text.trimStart().startsWith("<")) return { kind: "json", record: null };
  return text.includes("\0") || !MOVE.test(text) ? { kind: "other" } : { kind: "moves", text };
}

/** Unlike `Blob.text`, it heeds the byte order mark of UTF-16. @param {Blob} file @returns {Promise<string>} */
const readText = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
