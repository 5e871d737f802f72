/** The progress of the leading races of a round, for the projector. */

import { createLiveStandings } from "../../components/live-standings.js";
import { openSession } from "../../components/page-session.js";
import { timing } from "../../components/race-clock.js";
import { byPlace } from "../../components/racers.js";
import { openRaces } from "../../components/tournament/words.js";
import { el, setText } from "../../lib/dom.js";
import { timeLeft } from "../../lib/format.js";
import { keyedList } from "../../lib/keyed-list.js";
import { andMore } from "./parts.js";

/** @import { Tournament, TournamentRace } from "../../net/tournament-view.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { Game } from "../../rules/piles.js" */
/** @import { Names } from "../../components/tournament/names.js" */

const MOST_RACERS = 7;
const MOST_MATCHES = 3;

/** @param {Race} race @param {number} now */
function noteOn(race, now) {
  const { time, note } = timing(race, now);
  if (race.status === "waiting") return `${note} · ${timeLeft(race.start_by - now)} left`;
  return race.status === "countdown" ? `Starts in ${time}` : note;
}

/** @param {Record<string, Game>} games */
export function liveRaces(games) {
  const element = el("div.projector-races");
  /** @type {Map<string, {close(): void}>} */
  const sessions = new Map();
  const showRaces = keyedList(element, ({ id }) => id, watch);

  /** @param {TournamentRace & {game: string, title: string, names: Names}} shown */
  function watch({ id, game }) {
    const session = openSession(id, games[game]);
    sessions.set(id, session);
    const standings = createLiveStandings(games[game]);
    const [heading, note, rest] = [el("h2"), el("p.number.muted"), el("p.muted")];
    return {
      element: el("section", el("div.line.spread", heading, note), standings.element, rest),
      show(/** @type {{title: string, names: Names}} */ { title, names }) {
        const { race } = session;
        setText(heading, title);
        if (!race) return;
        setText(note, noteOn(race, session.now()));
        const leaders = byPlace(race.seats).slice(0, MOST_RACERS);
        const named = leaders.map((seat) =>
          names.has(seat.player) ? { ...seat, name: names.numbered(seat.player) } : seat,
        );
        standings.show(named, { all: [] });
        setText(rest, andMore(race.seats.length - MOST_RACERS));
      },
    };
  }

  return {
    element,
    /** Call it often: it also moves the clocks and the bars. @param {Tournament} t @param {Names} names */
    show(t, names) {
      const knockout = t.format === "knockout";
      const several = t.races.some(({ round, group }) => round === t.round && group > 0);
      const shown = openRaces(t)
        .slice(0, knockout ? MOST_MATCHES : 1)
        .map((race) => ({
          ...race,
          names,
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
