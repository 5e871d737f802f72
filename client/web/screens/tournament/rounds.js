/** The rounds, each with its game, its settings and its races. */

import { termsOf } from "../../components/terms.js";
import { isOver, roundName, roundTitle } from "../../components/tournament/words.js";
import { el, pageData } from "../../lib/dom.js";
import { command, raceLink, unseen } from "./parts.js";

/** @import { Round, Tournament, TournamentRace } from "../../net/tournament-view.js" */
/** @import { Names } from "../../components/tournament/names.js" */

const MOST_UNFOLDED = 4;
const MOST_VOID_RACES = 16;

/** @type {{games: Record<string, string>, most_rounds: number}} */
const { games, most_rounds } = pageData();

/** @param {Tournament} t @param {Names} names @param {boolean} organiser */
export function rounds(t, names, organiser) {
  const planning = organiser && !isOver(t);
  const points = t.format === "points";
  const struck = t.races.filter(({ status }) => status === "void").slice(-MOST_VOID_RACES);

  /** @param {Round} round */
  function item(round) {
    const { round: number, status, settings, final, seed } = round;
    const heats = t.races.filter(
      (race) => points && race.round === number && race.status !== "void",
    );
    const terms = [
      ...termsOf({ ...round, rated: false }),
      settings.watch === "live" ? "Live boards" : "Sealed",
    ];
    const numbered = heats.some(({ group }) => group > 0);
    const lines = heats
      .sort((a, b) => a.group - b.group)
      .map((race) => heat(t, race, names, numbered));
    const changeable = planning && status === "planned" && !(points && final);
    const change = ["Change", unseen(` ${roundName(t, number)}`)];
    return el(
      "li.stack.gap-1",
      el(
        "div.row",
        el(
          "h3",
          `${roundTitle(t, number)} · `,
          // An entrant who left this page to read the rules would not be called to their race.
          el("a", { href: `/rules/${settings.game}`, target: "_blank" }, games[settings.game]),
        ),
        status === "running" && el("span.badge.gold", "now"),
        changeable && command("plan", change, "quiet small", { "data-round": number }),
      ),
      el("p.muted.small", terms.join(" · "), seed !== null && [" · Seed: ", el("bdi", seed)]),
      points &&
        final &&
        el("p.muted.small", `The best ${t.final} race once more, for the first ${t.final} places.`),
      lines.length > MOST_UNFOLDED
        ? el(
            "details",
            { open: status === "running" },
            el("summary", `${lines.length} heats`),
            lines,
          )
        : lines,
      points &&
        status === "ended" &&
        !heats.some(({ group }) => group === 0) &&
        command("showAll", "Show its races", "small"),
    );
  }

  const scoring = t.rounds.filter(({ final }) => !final).length;
  const addable = planning && points && t.round <= scoring && scoring < most_rounds;
  return [
    el("h2", "Rounds"),
    t.rounds.length ? el("ol.cup-rounds", t.rounds.map(item)) : el("p.muted", "None was played."),
    !points && !t.round && !isOver(t) && el("p.muted.small", "More entrants make more rounds."),
    addable && command("plan", "Add a round", "", { "data-round": scoring + 1 }),
    struck.length > 0 &&
      el(
        "details",
        el("summary", "Void races"),
        struck.map((race) => voidRace(t, race)),
      ),
  ];
}

/** @param {Tournament} t @param {TournamentRace} race @param {Names} names @param {boolean} numbered */
function heat(t, race, names, numbered) {
  const { status, winners, players, group, round } = race;
  const label = numbered ? `Heat ${group + 1}` : "";
  const [winner] = winners;
  const outcome = {
    open: `${players.length} racers`,
    finished:
      winners.length > 1
        ? "First place shared"
        : names.has(winner)
          ? `${names.text(winner)} won`
          : "Finished",
    cancelled: "Not raced",
    void: "Void",
  }[status];
  const own = numbered && players.includes(t.you?.standing.player ?? "");
  return el(
    "p.cup-heat.line.spread",
    el("span", label && `${label}: `, outcome, own && [" ", el("span.badge.good", "yours")]),
    status !== "cancelled" && raceLink(race, `${roundName(t, round)} ${label}`.trim()),
  );
}

/** One that was called off has no winner, and nothing to replay. @param {Tournament} t @param {TournamentRace} race */
function voidRace(t, race) {
  const label = `${roundTitle(t, race.round)}, race ${race.group + 1}`;
  return el(
    "p.cup-heat.line.spread",
    label,
    race.winners.length ? raceLink(race, label) : el("span.muted", "Called off"),
  );
}
