/** The home page, which keeps its lists of races, tournaments and waiting players current. */

import { drawPictures } from "../components/card-pictures.js";
import { lastGame, lastGameStarters } from "../components/last-game.js";
import { lastRaceLink } from "../components/last-race.js";
import { find, pageData } from "../lib/dom.js";
import { showLocalTimes } from "../lib/local-times.js";
import { siteUrl } from "../lib/site.js";

import "../screens/start/index.js";

const REFRESH_EVERY_MS = 10_000;

/** Rows do not move under a pointer, or away from the keyboard's focus. */
const inUse = () =>
  document.querySelector("[data-refreshed] :is(a:hover, button:hover, :focus), :modal");

async function refreshListing() {
  if (document.hidden || inUse()) return;
  const html = await fetch(siteUrl("/"))
    .then((answer) => answer.text())
    .catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  showLocalTimes(page);
  for (const shown of document.querySelectorAll("[data-refreshed]")) {
    const fresh = page.getElementById(shown.id);
    if (fresh && !fresh.isEqualNode(shown) && !inUse()) shown.replaceWith(fresh);
  }
}

const tagline = find(".hero p");
const welcome = [...tagline.childNodes];

/** An unfinished race comes before the last game. A featured game is in sight anyway. */
async function offerWayBack() {
  const game = lastGame(pageData("custom-race-data").menu);
  for (const link of document.querySelectorAll("a[data-by-game]")) {
    if (game && link instanceof HTMLAnchorElement) link.search = `game=${game.id}`;
  }
  const way = (await lastRaceLink()) ?? (game?.group && lastGameStarters(game));
  tagline.replaceChildren(...(way ? [way] : welcome));
}

showLocalTimes();
drawPictures();
offerWayBack();
addEventListener("pageshow", ({ persisted }) => persisted && offerWayBack());
setInterval(refreshListing, REFRESH_EVERY_MS);
document.addEventListener("visibilitychange", refreshListing);
