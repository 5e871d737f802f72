/** Takes somebody who signs in back to the page that they came for, even from another tab. */

import { pagePath, replaceWith } from "../lib/site.js";
import { remember, remembered } from "../lib/storage.js";

/** After this, a race's lobby has probably gone. */
const KEPT_FOR_MS = 60 * 60_000;

const here = () => pagePath() + location.search + location.hash;

export const wantThisPage = () => remember("wanted", { path: here(), at: Date.now() });

/** @param {string} otherwise A path. */
export function goToWantedPage(otherwise) {
  const { path, at } = remembered("wanted", { path: "", at: 0 });
  remember("wanted", null);
  replaceWith(Date.now() - at > KEPT_FOR_MS ? otherwise : path);
}
