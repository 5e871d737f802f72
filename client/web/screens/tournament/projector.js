/** A tournament for a room to watch: large, and with nothing to press. */

import { namesIn } from "../../components/tournament/names.js";
import { progress } from "../../components/tournament/next-step.js";
import {
  countdownText,
  formatOf,
  isOver,
  isRacing,
  roundTitle,
  takesEntrants,
} from "../../components/tournament/words.js";
import { el, find, setText } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { every } from "../../lib/lifetime.js";
import { localWarning, shareable } from "../../lib/links.js";
import { redraw } from "../../lib/redraw.js";
import { keepAwake } from "../../lib/wake-lock.js";
import { Bracket } from "./bracket.js";
import { liveRaces } from "./live-races.js";
import { andMore } from "./parts.js";
import { podium } from "./podium.js";
import { table } from "./table.js";

/** @import { TournamentSession } from "../../net/tournament.js" */
/** @import { Tournament } from "../../net/tournament-view.js" */
/** @import { Game } from "../../rules/piles.js" */
/** @import { Names } from "../../components/tournament/names.js" */

const TICK_MS = 200;
/** As much as fits a screen of 16 by 9. */
const MOST = { rows: 10, names: 20, matches: 10, roundsInTree: 3 };

/**
 * @param {HTMLElement} root @param {TournamentSession} session It has had its first snapshot.
 * @param {Record<string, Game>} games @param {AbortSignal} signal
 * @returns {() => void} To call when the tournament has changed.
 */
export function mount(root, session, games, signal) {
  // The room is not the player who is signed in on this computer.
  const current = () => ({ .../** @type {Tournament} */ (session.tournament), you: null });
  let names = namesIn(current());
  const races = liveRaces(games);
  const [sentence, timer] = [
    el("p.projector-sentence"),
    el("strong.projector-timer.number", { role: "timer" }),
  ];
  const extra = el("div.projector-extra");
  const pause = el("div.projector-pause", sentence, timer, extra);
  const results = el("div.projector-results");
  root.append(races.element, pause, results);
  keepAwake(signal);
  every(TICK_MS, signal, tick);

  function tick() {
    const t = current();
    races.show(t, names);
    pause.hidden = !races.element.hidden;
    setText(sentence, progress(t, { now: session.now() }));
    setText(timer, t.next_round_at ? countdownText(t.next_round_at - session.now()) : "");
  }

  return () => {
    const t = current();
    names = namesIn(t);
    root.dataset.status = t.status;
    root.classList.toggle("with-bracket", t.matches.length > 0);
    setText(find("#stage", root), stage(t, games));
    redraw(extra, t.status === "finished" ? podium(t, names) : takesEntrants(t) && wayIn(t));
    redraw(
      results,
      t.matches.length ? bracket(t, names) : t.round ? leaders(t, names) : entrants(t, names),
    );
    tick();
  };
}

/** @param {Tournament} t @param {Record<string, Game>} games */
function stage(t, games) {
  const shown = t.rounds[isRacing(t) ? t.round - 1 : t.round];
  if (!shown || !t.round) return formatOf(t);
  const { round, settings } = shown;
  return `${isRacing(t) ? "" : "Next: "}${roundTitle(t, round)} · ${games[settings.game].name}`;
}

/** @param {Tournament} tournament */
function wayIn({ url }) {
  const link = shareable(url);
  return el(
    "figure",
    el("img", { src: `${url}/qr.svg`, alt: "The link as a QR code" }),
    el("figcaption", el("p.bold", link.replace(/^https?:\/\//, "")), localWarning(link)),
  );
}

/** @param {number} count */
const more = (count) => el("p.muted", andMore(count));

/** The latest to join, who are the ones looking for their names. @param {Tournament} t @param {Names} names */
function entrants(t, names) {
  const shown = t.standings.slice(-MOST.names);
  return [
    el("h2", t.rows || isOver(t) ? plural(t.rows, "entrant") : "Scan the code to join"),
    el(
      "ul.chips.row",
      shown.map(({ player }) => el("li", names.element(player))),
    ),
    more(t.rows - shown.length),
  ];
}

/** @param {Tournament} t @param {Names} names */
const leaders = (t, names) => [
  table(t, t.standings.slice(0, MOST.rows), names),
  more(t.rows - MOST.rows),
];

/** @param {Tournament} t @param {Names} names */
function bracket(t, names) {
  const drawn = new Bracket(t, names, { links: false });
  const firstInTree = Math.max(1, drawn.depth - MOST.roundsInTree + 1);
  if (t.round + (isRacing(t) ? 0 : 1) >= firstInTree) return [drawn.tree(firstInTree)];
  const matches = t.matches.filter(({ round }) => round === t.round);
  const played = matches.filter(({ decided_by }) => decided_by !== "bye").slice(0, MOST.matches);
  return [drawn.list(played), more(drawn.size(t.round) - played.length)];
}
