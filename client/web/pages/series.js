/** A series' page, which is drawn again whenever its current race has news. */

import { offerSeriesOverlay } from "../components/overlay-dialog.js";
import { pollRace } from "../components/race-polling.js";
import { el, find } from "../lib/dom.js";
import { actionButton, copy } from "../lib/feedback.js";
import { linkField, localWarning, shareable } from "../lib/links.js";
import { pagePath, siteUrl } from "../lib/site.js";

const PARTS = ["#series-state", "#series-score", "#series-races"];

const path = pagePath();
const url = shareable(path);

/** A series that another has followed has no current race, and no more news. */
function followCurrentRace() {
  const { current } = find("#series-state").dataset;
  if (!current) return;
  const polling = new AbortController();
  let drawn = "";
  /** @type {Map<string, string>} */
  const names = new Map();
  pollRace(current, polling.signal, async (race) => {
    // Only a first lobby adds many to the score. A crowd should not reload for every later seat.
    const seated = race?.series.number === 1 && race.seats.length;
    const renamed = race?.seats.filter(({ player, name }) => (names.get(player) ?? name) !== name);
    if (renamed?.length) drawn = "";
    for (const { player, name } of race?.seats ?? []) names.set(player, name);
    const news = [race?.status, race?.rematch, seated].join();
    if (news === drawn || !(await redraw())) return;
    drawn = news;
    if (find("#series-state").dataset.current === current) return;
    polling.abort();
    followCurrentRace();
  });
}

/** False if the server did not give the page. */
async function redraw() {
  const html = await fetch(siteUrl(path))
    .then((answer) => answer.text())
    .catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html");
  if (!fresh.querySelector(PARTS[0])) return false;
  document.title = fresh.title;
  for (const part of PARTS) {
    const [shown, next] = [find(part), find(part, fresh)];
    Object.assign(shown.dataset, next.dataset);
    if (shown.isEqualNode(next)) continue;
    const focused = shown.querySelector("a:focus")?.getAttribute("href");
    shown.replaceChildren(...next.childNodes);
    const links = [...shown.querySelectorAll("a")];
    links.find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
  }
  return true;
}

find("#series-link").append(
  linkField(url, "This series' link"),
  el(
    "div.starters",
    actionButton("Copy link", () => copy(url)),
    actionButton("Stream overlay", async () => offerSeriesOverlay(path)),
  ),
  el(
    "figure.line.gap-3",
    el("img", { src: `${path}/qr.svg`, alt: "The link as a QR code", width: 148, height: 148 }),
    el("figcaption.muted.small", localWarning(url) ?? "It always leads to the current race."),
  ),
);
followCurrentRace();
