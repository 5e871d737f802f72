/** The home page, which keeps its lists of public races and tournaments current. */

import { drawPictures } from "../components/card-pictures.js";
import { lastRaceLink } from "../components/last-race.js";
import { find } from "../lib/dom.js";
import { showLocalTimes } from "../lib/local-times.js";

import "../screens/start/index.js";

const REFRESH_EVERY_MS = 10_000;

/** Rows do not move under a pointer, or away from the keyboard's focus. */
const inUse = () => document.querySelector("[data-refreshed] :is(a:hover, :focus), :modal");

async function refreshListing() {
  if (document.hidden || inUse()) return;
  const html = await fetch("/")
    .then((answer) => answer.text())
    .catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  showLocalTimes(page);
  for (const shown of document.querySelectorAll("[data-refreshed]")) {
    const fresh = page.getElementById(shown.id);
    if (fresh && !fresh.isEqualNode(shown) && !inUse()) shown.replaceWith(fresh);
  }
}

showLocalTimes();
drawPictures();
lastRaceLink().then((link) => link && find(".hero p").replaceChildren(link));
setInterval(refreshListing, REFRESH_EVERY_MS);
document.addEventListener("visibilitychange", refreshListing);
