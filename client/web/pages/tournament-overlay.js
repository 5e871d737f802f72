/** The overlay that follows a tournament: a race while one is on, and otherwise the table. */

import { matchScore, stageOf } from "../components/tournament/fixtures.js";
import { namesIn } from "../components/tournament/names.js";
import { openRaces } from "../components/tournament/words.js";
import { openTournament } from "../components/tournament-session.js";
import { keepTrying } from "../lib/api.js";
import { el, find, pageData, setText } from "../lib/dom.js";
import { showConnection, TICK_MS } from "../screens/overlay/frame.js";
import { mountRace, openAnyRace } from "../screens/overlay/race.js";
import { mountTable } from "../screens/overlay/tournament.js";
import { isPartial, Whole } from "../screens/tournament/whole.js";

/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-view.js" */
/** @import { Game } from "../rules/piles.js" */

/**
 * @typedef {object} Shown The race that the overlay is on.
 * @property {string} id
 * @property {Session} session
 * @property {AbortController} life
 * @property {number} openAt When it was last known to be open.
 * @property {ReturnType<typeof mountRace>} [draw]
 */

const RESULT_STAYS_MS = 8000;

/** @type {{tournament: string, games: Record<string, Game>, rows: number, player: string | null}} */
const { tournament: id, games, ...options } = pageData();
const event = openTournament(id);
const whole = new Whole(id, takeNews);
const table = el("ol.overlay-table.grid.number");
const drawTable = mountTable(table, options);
const score = find("#series");
let wholeAskedFor = false;
/** @type {Tournament | null} */
let tournament = null;
/** @type {Shown | null} */
let shown = null;

function takeNews() {
  if (!event.tournament) return;
  tournament = whole.around(event.tournament);
  // In a large tournament, the socket may carry neither the player's row nor their race.
  if (wholeAskedFor || !options.player || !isPartial(event.tournament)) return;
  wholeAskedFor = true;
  keepTrying(() => whole.load(), new AbortController().signal);
}

/** The player's own race goes first. Any other stays until its result has been seen. @param {Tournament} t */
function dueRace(t) {
  const open = openRaces(t);
  const own = open.find(({ players }) => players.includes(options.player ?? ""));
  if (shown && open.some((race) => race.id === shown?.id)) {
    shown.openAt = performance.now();
    return own?.id ?? shown.id;
  }
  const finished = shown?.session.race?.status === "finished";
  const fresh = shown && finished && performance.now() - shown.openAt < RESULT_STAYS_MS;
  return fresh ? shown?.id : (own ?? open.at(0))?.id;
}

/** @param {string | undefined} race */
function turnTo(race) {
  shown?.life.abort();
  shown?.session.close();
  const life = new AbortController();
  shown = race
    ? { id: race, session: openAnyRace(race, games), life, openAt: performance.now() }
    : null;
}

/** @param {Tournament} t */
function draw(t) {
  const due = dueRace(t);
  if (due !== shown?.id) turnTo(due);
  const race = shown?.session.race;
  setText(score, race ? matchScore(t, race.id, namesIn(t)) : "");
  score.hidden = !score.textContent;
  table.hidden = Boolean(race);
  if (!shown || !race) return drawTable(t, event.now());
  shown.draw ??= mountRace(shown.session, options, shown.life.signal);
  shown.draw(race, stageOf(t, race.id, race.tournament?.round ?? t.round));
}

find(".overlay").append(table);
event.subscribe(({ type }) => {
  if (type === "update" || type === "snapshot") whole.outdate();
  takeNews();
});
setInterval(() => {
  if (tournament) draw(tournament);
  showConnection(event);
}, TICK_MS);
