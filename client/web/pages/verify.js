/** The page that takes a record or a list of moves, and shows the server's verdict on it. */

import { seedField } from "../components/seed-field.js";
import { ApiError, request } from "../lib/api.js";
import { parseDealNumber } from "../lib/deal-numbers.js";
import { el, fill, find, pageData } from "../lib/dom.js";
import { onAbort } from "../lib/lifetime.js";
import { Playback } from "../screens/replay/playback.js";
import { timelineOf } from "../screens/replay/timeline.js";
import { createViewer } from "../screens/replay/viewer.js";
import { contentsOf } from "../screens/verify/files.js";
import { tournamentResult } from "../screens/verify/tournaments.js";
import { movesVerdict, noVerdict, recordVerdict, resultTable } from "../screens/verify/verdicts.js";

/** @import { Game } from "../rules/piles.js" */
/** @import { RaceRecord } from "../screens/replay/timeline.js" */
/** @import { TournamentVerdict } from "../screens/verify/tournaments.js" */
/** @import { Key, MovesVerdict, Verdict } from "../screens/verify/verdicts.js" */

/** @type {{games: Game[], most_bytes: number}} */
const { games, most_bytes } = pageData();
/** @param {unknown} wanted */
const findGame = (wanted) => games.find(({ id }) => id === wanted);
/** @type {HTMLInputElement} */
const chooser = find("#file");
/** @type {HTMLFormElement} */
const form = find("#moves form");
const outcome = find("#outcome");
const readDeal = seedField(form.deal);

/** Each check aborts the one before, so a late answer never replaces a newer one. */
let latest = new AbortController();

/** @param {string} subject @param {(signal: AbortSignal) => Promise<Element | null>} judge */
async function check(subject, judge) {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  fill(outcome, el("p.muted", "Checking ", el("bdi", subject), "…"));
  const verdict = await judge(signal).catch((error) => {
    if (error instanceof ApiError) return noVerdict(error.message);
    if (error instanceof DOMException)
      return noVerdict("The browser could not read it. Is it a folder?");
    throw error;
  });
  if (signal.aborted) return;
  verdict?.prepend(el("p.muted.small", el("bdi", subject)));
  fill(outcome, verdict);
  verdict?.scrollIntoView({ block: "nearest" });
}

/** @param {File} file @param {AbortSignal} signal */
async function judgeFile(file, signal) {
  if (file.size > most_bytes) {
    return noVerdict(
      `The file is larger than ${most_bytes >> 20} MiB. Check a large tournament on the command line, which has no such limit: samedeal verify FILE`,
    );
  }
  const contents = await contentsOf(file);
  signal.throwIfAborted();
  if (contents.kind === "other") {
    return noVerdict(
      "It is neither a record nor a list of moves: both are plain text. Save a spreadsheet as CSV.",
    );
  }
  if (contents.kind === "moves") return askForDeal(contents.text);
  /** @type {Verdict | TournamentVerdict | MovesVerdict} */
  const verdict = await request("POST", "/verify?merits=true", { body: file, signal });
  if ("tournament" in verdict) return describeTournament(verdict, signal);
  return "won" in verdict
    ? movesVerdict(verdict, findGame(contents.record?.game))
    : describeRecord(verdict, contents.record, signal);
}

/** @param {string | null} signer @param {AbortSignal} signal */
async function findOwnKey(signer, signal) {
  /** @type {Key[]} */
  const keys = signer ? (await request("GET", "/keys", { signal })).keys : [];
  signal.throwIfAborted();
  return keys.find(({ key }) => key === signer);
}

/** @param {TournamentVerdict} verdict @param {AbortSignal} signal */
async function describeTournament(verdict, signal) {
  const ownKey = await findOwnKey(verdict.signed_by, signal);
  const card = recordVerdict(verdict, ownKey, "tournament");
  const { tournament, standings } = verdict;
  if (tournament && standings) card.append(tournamentResult(tournament, standings, !!ownKey));
  return card;
}

/** @param {Verdict} verdict @param {RaceRecord | null} record @param {AbortSignal} signal */
async function describeRecord(verdict, record, signal) {
  const ownKey = await findOwnKey(verdict.signed_by, signal);
  const card = recordVerdict(verdict, ownKey, "race");
  if (!verdict.standings) return card;
  const game = findGame(record?.events[0].game);
  if (!record || !game || !verdict.merits) {
    card.append(resultTable(verdict, verdict.standings));
    return card;
  }
  const timeline = timelineOf(game, record, verdict.merits);
  for (const run of timeline.runs) run.hurried = verdict.hurried?.includes(run.seat);
  const page = el("a", { href: `/r/${encodeURIComponent(record.race)}` }, "Open this race's page");
  card.append(el("h3", factsOf(game, record)), resultTable(verdict, timeline.runs));
  if (ownKey) card.append(el("p", page));
  const viewer = createViewer(new Playback(timeline));
  viewer.openIn(find("#replay"));
  onAbort(signal, viewer.close);
  return card;
}

/** The facts that affect what a result is worth. @param {Game} game @param {RaceRecord} record */
function factsOf(game, { events }) {
  const [{ at, known_deal }, { opening, number }] = events;
  return [
    number ? `${game.name} #${number}` : game.name,
    new Date(at).toLocaleDateString("en", { dateStyle: "long" }),
    known_deal && (opening.length ? "from a chosen position" : "on a deal known beforehand"),
    events.some(({ type }) => type === "hinted") && "with a hint",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Moves alone do not say which deal they were played on. @param {string} moves */
function askForDeal(moves) {
  /** @type {HTMLDetailsElement} */ (find("#moves")).open = true;
  form.moves.value = moves;
  form.deal.focus();
  return el(
    "div.notice",
    "This looks like a list of moves. Say below which game and deal they were played on.",
  );
}

/** @param {File[]} files */
function take(files) {
  if (files.length > 1)
    check(`${files.length} files`, async () => noVerdict("Check one file at a time."));
  else if (files.length) check(files[0].name, (signal) => judgeFile(files[0], signal));
}

chooser.addEventListener("change", () => {
  take([...(chooser.files ?? [])]);
  // So that the same file, once corrected, can be chosen again.
  chooser.value = "";
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const given = form.given.value;
  const deal = given === "number" ? parseDealNumber(readDeal()) : readDeal();
  const body = { game: form.game.value, [given]: deal, moves: form.moves.value };
  check("Your list of moves", async (signal) => {
    if (!body.moves.trim()) return noVerdict("It holds no moves.");
    if (Number.isNaN(deal)) return noVerdict("A deal's number is a whole number, such as 617.");
    return movesVerdict(await request("POST", "/verify", { body, signal }), findGame(body.game));
  });
});

// The whole page takes a drop: one that missed the box would have the browser open the file.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    find(".drop").classList.toggle("awaiting", type === "dragover");
    if (type === "drop") take([...event.dataTransfer.files]);
  });
}
