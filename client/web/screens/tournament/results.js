/** The panel with the table or the bracket, a search through them, and ways to take them along. */

import { isOver, roundTitle } from "../../components/tournament/words.js";
import { el, setText } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { plural } from "../../lib/format.js";
import { look } from "../../lib/names.js";
import { redraw } from "../../lib/redraw.js";
import { Bracket, MATCH_RULES } from "./bracket.js";
import { command } from "./parts.js";
import { SCORING, table, withOwnRow } from "./table.js";
import { isPartial } from "./whole.js";

/** @import { Tournament } from "../../net/tournament-view.js" */
/** @import { Names } from "../../components/tournament/names.js" */
/** @import { Whole } from "./whole.js" */

const ROUNDS_IN_TREE = 4;
const SEARCH_ABOVE = 16;

/** @param {Whole} whole */
export function resultsPanel(whole) {
  const heading = el("h2", { id: "results-title" });
  const label = "Find an entrant";
  const search = el("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    maxlength: 64,
  });
  const body = el("div.stack.gap-3", { tabindex: -1 });
  const element = el(
    "section.cup-results.panel.stack.gap-3",
    { "aria-labelledby": heading.id },
    el("div.row.spread", heading, search),
    body,
  );
  /** @type {Parameters<typeof show>} */
  let shown;

  search.addEventListener("input", () => {
    if (!whole.shown && isPartial(shown[0])) attempt(search, () => whole.load());
    show(...shown);
  });

  /** @param {Tournament} t @param {Names} names @param {boolean} organiser */
  function show(t, names, organiser) {
    shown = [t, names, organiser];
    const drawn = t.matches.length > 0;
    setText(heading, drawn ? "Bracket" : t.round ? "Standings" : plural(t.rows, "entrant"));
    search.hidden = t.rows <= SEARCH_ABOVE && !search.value;
    const wanted = look(search.value);
    const found = (/** @type {{name: string}} */ { name }) =>
      !wanted || look(name).includes(wanted);
    const rows = withOwnRow(t).filter(found);
    const standings = rows.length
      ? table(t, rows, names, { removable: organiser && !isOver(t) })
      : el("p.muted", wanted ? "No entrant has that name." : "Nobody has joined yet.");
    redraw(
      body,
      drawn && el("div.stack.gap-2", matches(t, names, wanted ? found : null)),
      drawn ? el("details", el("summary", "All entrants"), standings) : standings,
      !whole.shown &&
        isPartial(t) &&
        command(
          "showAll",
          `Show all ${t.rows > t.standings.length ? t.rows.toLocaleString("en") : "races"}`,
        ),
      el("p.muted.small", t.format === "knockout" ? MATCH_RULES : SCORING),
      t.rows > 0 && takeAlong(t),
    );
  }
  return { element, show };
}

/** @param {Tournament} t @param {Names} names @param {((entrant: {name: string}) => boolean) | null} found */
function matches(t, names, found) {
  const bracket = new Bracket(t, names, { links: true });
  const firstInTree = Math.max(1, bracket.depth - ROUNDS_IN_TREE + 1);
  const me = t.you?.standing.player;

  /** @param {number} round */
  const among = (round) =>
    t.matches.filter((match) => match.round === round && (!found || match.players.some(found)));

  /** @param {number} round */
  function early(round) {
    const known = among(round);
    const own = known.filter(({ players }) => players.some(({ player }) => player === me));
    const size = bracket.size(round);
    return el(
      "details",
      { open: round === t.round && size <= 64, "data-round": round },
      el("summary", `${roundTitle(t, round)} · ${size} matches`),
      bracket.list([...new Set([...own, ...known])]),
      known.length < size && command("showAll", `Show all ${size} matches`, "small"),
    );
  }

  const played = t.rounds.slice(0, t.round).map(({ round }) => round);
  if (found) {
    const withMatches = played.filter((round) => among(round).length);
    return withMatches.flatMap((round) => [
      el("h3", roundTitle(t, round)),
      bracket.list(among(round)),
    ]);
  }
  // A tree of nothing but empty places would push the matches that are being played out of sight.
  const inSight = t.round >= firstInTree - 1;
  return [
    inSight && bracket.tree(firstInTree),
    ...played
      .slice(0, firstInTree - 1)
      .reverse()
      .map(early),
  ];
}

/** @param {Tournament} tournament */
function takeAlong({ id, status }) {
  /** @param {string} path @param {string} label */
  const download = (path, label) =>
    el("a.button.small", { href: `/api/v1/tournaments/${id}/${path}`, download: true }, label);
  return el(
    "p.row",
    command("copyTable", "Copy as text", "small"),
    download("standings?format=csv", "Download CSV"),
    status === "finished" && [
      download("record", "Download the record"),
      el("a.button.small.quiet", { href: "/verify" }, "Check a record"),
    ],
  );
}
