/** A knockout's matches: the last rounds as a tree, and any before them as lists. */

import { bracketDepth, roundName, roundTitle } from "../../components/tournament/words.js";
import { el } from "../../lib/dom.js";
import { matchKey } from "../../net/tournament-view.js";
import { raceLink, unseen } from "./parts.js";

/** @import { Match, Tournament, TournamentRace } from "../../net/tournament-view.js" */
/** @import { Names } from "../../components/tournament/names.js" */

export const MATCH_RULES =
  "A level match goes to the higher total score, then to the better seed. " +
  "Whoever does not turn up forfeits.";

const DECISIONS = {
  bye: "A bye: no opponent",
  forfeit: "Won by forfeit",
  score: "Level: won on total score",
  seed: "Level: won as the better seed",
  wins: null,
};
const NOBODY_CAME = "Neither came: won on seed";

export class Bracket {
  #t;
  #names;
  #matches;
  /** @type {Map<string, TournamentRace[]>} */
  #races = new Map();
  #cancelled;
  #links;

  /** @param {Tournament} t @param {Names} names @param {{links: boolean}} options */
  constructor(t, names, { links }) {
    this.depth = bracketDepth(t);
    this.#t = t;
    this.#names = names;
    this.#links = links;
    this.#cancelled = new Set(t.races.filter(({ status }) => status === "cancelled").map(matchKey));
    this.#matches = new Map(t.matches.map((match) => [matchKey(match), match]));
    for (const race of t.races.filter(({ status }) => status === "open" || status === "finished")) {
      this.#races.set(matchKey(race), [...(this.#races.get(matchKey(race)) ?? []), race]);
    }
  }

  /** How many matches a round has. @param {number} round */
  size(round) {
    return 2 ** (this.depth - round);
  }

  /** From this round to the final, with room for the matches to come. @param {number} first */
  tree(first) {
    const columns = Array.from({ length: this.depth - first + 1 }, (_, index) => {
      const round = first + index;
      const cards = Array.from({ length: this.size(round) }, (_, group) => {
        const match = this.#matches.get(matchKey({ round, group }));
        return el("li", match ? this.#card(match) : this.#toCome(round, group));
      });
      const title = roundTitle(this.#t, round);
      return el("div", el("h3", title), el("ol.cup-column", { "aria-label": title }, cards));
    });
    return el("div.cup-tree", columns);
  }

  /** @param {Match[]} matches */
  list(matches) {
    return el(
      "ol.cup-matches",
      matches.map((match) => el("li", this.#card(match))),
    );
  }

  /** @param {Match} match */
  #card(match) {
    const { players, wins, winner, decided_by, round } = match;
    const races = this.#races.get(matchKey(match)) ?? [];
    const live = races.some(({ status }) => status === "open");
    const scored = races.length > 0 || wins.some(Boolean);
    const sides = players.map(({ player }, side) =>
      el(
        "p.cup-side",
        { "data-result": winner && (player === winner ? "won" : "lost") },
        this.#side(player),
        player === winner && unseen(", went through, "),
        scored && el("span.cup-wins.number", unseen("races won: "), wins[side]),
      ),
    );
    const which = `${players.map(({ player }) => this.#names.text(player)).join(" v ")} in ${roundName(this.#t, round)}`;
    const links = races.map((race, index) =>
      raceLink(race, which, races.length > 1 ? `${index + 1}` : ""),
    );
    const unraced = decided_by === "seed" && !races.length && this.#cancelled.has(matchKey(match));
    const note = unraced ? NOBODY_CAME : decided_by && DECISIONS[decided_by];
    return el(
      "div.cup-match",
      { "data-live": live },
      sides,
      note && el("p.cup-note.muted", note),
      this.#links && links.length > 0 && el("p.row.gap-1", links),
    );
  }

  /** @param {number} round @param {number} group */
  #toCome(round, group) {
    const sides = [0, 1].map((side) => {
      const before = this.#matches.get(matchKey({ round: round - 1, group: 2 * group + side }));
      return el(
        "p.cup-side",
        before?.winner ? this.#side(before.winner) : el("span.muted", "To be decided"),
      );
    });
    return el("div.cup-match", { "data-to-come": true }, sides);
  }

  /** @param {string} player */
  #side(player) {
    const own = player === this.#t.you?.standing.player;
    return [this.#names.element(player), own && el("span.badge.good", "you")];
  }
}
