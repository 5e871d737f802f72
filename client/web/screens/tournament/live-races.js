/** The progress of the leading races of a round, for the projector. */

import { createLiveStandings } from "../../components/live-standings.js";
import { openSession } from "../../components/page-session.js";
import { timing } from "../../components/race-clock.js";
import { byPlace } from "../../components/racers.js";
import { el, setText } from "../../lib/dom.js";
import { keyedList } from "../../lib/keyed-list.js";

/** @import { Tournament, TournamentRace } from "../../net/tournament-view.js" */
/** @import { Game } from "../../rules/piles.js" */

const MOST_RACERS = 8;
const MOST_MATCHES = 3;

/** @param {Record<string, Game>} games */
export function liveRaces(games) {
  const element = el("div.projector-races");
  /** @type {Map<string, {close(): void}>} */
  const sessions = new Map();
  const showRaces = keyedList(element, ({ id }) => id, watch);

  /** @param {TournamentRace & {game: string, title: string}} shown */
  function watch({ id, game }) {
    const session = openSession(id, games[game]);
    sessions.set(id, session);
    const standings = createLiveStandings(games[game]);
    const [heading, note] = [el("h2"), el("p.number.muted")];
    return {
      element: el("section", el("div.line.spread", heading, note), standings.element),
      show(/** @type {{title: string}} */ { title }) {
        const { race } = session;
        setText(heading, title);
        if (!race) return;
        const clock = timing(race, session.now());
        setText(note, race.status === "countdown" ? `Starts in ${clock.time}` : clock.note);
        const all = byPlace(race.seats);
        standings.show(all.slice(0, MOST_RACERS), { all });
      },
    };
  }

  return {
    element,
    /** Call it often: it also moves the clocks and the bars. @param {Tournament} t */
    show(t) {
      const knockout = t.format === "knockout";
      const races = t.races.filter(({ status, round }) => status !== "void" && round === t.round);
      const open = races
        .filter(({ status }) => status === "open")
        .sort((a, b) => a.group - b.group);
      const several = races.some(({ group }) => group > 0);
      const shown = open.slice(0, knockout ? MOST_MATCHES : 1).map((race) => ({
        ...race,
        game: t.rounds[race.round - 1].settings.game,
        title: several ? `${knockout ? "Match" : "Heat"} ${race.group + 1}` : "Live",
      }));
      showRaces(shown);
      for (const [id, session] of sessions) {
        if (shown.some((race) => race.id === id)) continue;
        session.close();
        sessions.delete(id);
      }
      element.hidden = !shown.length;
    },
  };
}
