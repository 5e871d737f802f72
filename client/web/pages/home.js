/** The home page, which keeps its list of public races current. */

import { drawPictures } from "../components/card-pictures.js";
import { lastRaceLink } from "../components/last-race.js";
import { find } from "../lib/dom.js";

import "../screens/start/index.js";

const REFRESH_EVERY_MS = 10_000;

async function refreshListing() {
  const shown = find("#listing");
  // Rows do not move under a pointer, or away from the keyboard's focus.
  const inUse = () => shown.querySelector("a:hover, :focus") || document.querySelector(":modal");
  if (document.hidden || inUse()) return;
  const html = await fetch("/")
    .then((answer) => answer.text())
    .catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("listing");
  if (fresh && !fresh.isEqualNode(shown) && !inUse()) shown.replaceWith(fresh);
}

drawPictures();
lastRaceLink().then((link) => link && find(".hero p").replaceChildren(link));
setInterval(refreshListing, REFRESH_EVERY_MS);
document.addEventListener("visibilitychange", refreshListing);
