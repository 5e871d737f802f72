/** Takes somebody who signs in back to the page that they came for, even from another tab. */

import { replaceWith } from "../lib/site.js";
import { remember, remembered } from "../lib/storage.js";

/** After this, a race's lobby has probably gone. */
const KEPT_FOR_MS = 60 * 60_000;

/** @param {string} url */
export const wantPage = (url) => remember("wanted", { url, at: Date.now() });

/** @param {string} otherwise A path. */
export function goToWantedPage(otherwise) {
  const { url, at } = remembered("wanted", { url: "", at: 0 });
  remember("wanted", null);
  if (Date.now() - at > KEPT_FOR_MS) replaceWith(otherwise);
  // Going to the present address would only scroll, if that has a fragment.
  else if (url === location.href) location.reload();
  else location.replace(url);
}
