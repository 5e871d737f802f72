/** The form for a new tournament. */

import { nameField } from "../../components/name-field.js";
import { check, field } from "../../components/race-form.js";
import { ApiError, requestAsPlayer } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { onSubmit } from "../../lib/feedback.js";
import { duration } from "../../lib/format.js";
import { goTo } from "../../lib/site.js";
import { roundList } from "./round-list.js";

/** @import { NewRound } from "./round-fields.js" */

/**
 * @typedef {{
 *   name: string, format: string, rounds: NewRound[], final: number | null, best_of: number,
 *   starts_at: number | null, break_s: number, ready_s: number, listed: boolean,
 * }} NewTournament
 */

const FORMATS = [
  ["points", "Points", "Everybody races in every round."],
  ["knockout", "Knockout", "Matches of two, and the winner goes on."],
];
const STARTS = [
  ["hand", "I start each round", ""],
  ["time", "At a set time", "Rounds then follow each other by themselves."],
];
const BEST_OF = { 1: "One race", 3: "Best of 3", 5: "Best of 5", 7: "Best of 7" };
const SHORT = { 30: "30 seconds", 60: "1 minute", 120: "2 minutes", 300: "5 minutes" };
const BREAKS = { ...SHORT, 900: "15 minutes", 3600: "1 hour", 86400: "1 day", 604800: "1 week" };
const QUARTER_HOUR_MS = 15 * 60_000;

/** @param {NewTournament} shown */
export function tournamentForm(shown) {
  const name = el("input", {
    name: "name",
    value: shown.name,
    required: true,
    dir: "auto",
    autocomplete: "off",
    placeholder: "Friday night cup",
  });
  const time = el("input", {
    name: "starts_at",
    type: "datetime-local",
    required: true,
    value: suggestedTime(shown.starts_at),
  });
  const finalists = el("input", {
    name: "final",
    type: "number",
    inputmode: "numeric",
    min: 2,
    max: 64,
    value: shown.final,
    placeholder: "No final",
  });
  const organiser = nameField();
  organiser.input.name = "organiser";
  const rounds = roundList(shown.rounds);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
  /** The fields that go with a choice of format or start. */
  const dependent = {
    points: el(
      "fieldset",
      field(
        "Racers in a final",
        finalists,
        el("small", "The best race once more, for the first places."),
      ),
    ),
    knockout: el(
      "fieldset",
      field(
        "Each match",
        select("best_of", BEST_OF, shown.best_of),
        el("small", "The bracket goes through these rounds in turn, as often as it needs."),
      ),
    ),
    time: el(
      "fieldset.cup-pair.columns",
      field("Start", time, el("small", `In your time zone, ${zone}.`)),
      field("Break between rounds", lengths("break_s", BREAKS, shown.break_s)),
    ),
  };
  const form = el(
    "form.cup-form.panel.stack",
    el("div.cup-pair.columns", field("Tournament's name", name), organiser.element),
    radios("Format", "format", FORMATS, shown.format),
    rounds.element,
    dependent.points,
    dependent.knockout,
    radios("When", "start", STARTS, shown.starts_at ? "time" : "hand"),
    dependent.time,
    field(
      "Time to get ready for a race",
      lengths("ready_s", SHORT, shown.ready_s),
      el("small", "Whoever is not ready by then is left out of it."),
    ),
    check({ name: "listed", checked: shown.listed }, "List it on the home page"),
    el("p.notice.bad", { role: "alert", hidden: true }),
    el("div.dialog-actions.starters", el("button.button.primary.large", "Create tournament")),
  );

  function offerWhatApplies() {
    const chosen = new FormData(form);
    for (const [choice, fields] of Object.entries(dependent)) {
      fields.hidden = fields.disabled = ![chosen.get("format"), chosen.get("start")].includes(
        choice,
      );
    }
  }
  offerWhatApplies();
  form.addEventListener("change", offerWhatApplies);
  // A browser cannot point at a bad value inside a closed <details>.
  form.addEventListener(
    "invalid",
    ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
    { capture: true },
  );

  onSubmit(form, async (chosen) => {
    for (const input of [name, organiser.input, time]) unmark(input);
    const number = (/** @type {string} */ key) =>
      chosen.get(key) ? Number(chosen.get(key)) : undefined;
    const body = {
      name: name.value,
      format: chosen.get("format"),
      rounds: rounds.read(),
      final: number("final"),
      best_of: number("best_of"),
      starts_at: chosen.has("starts_at") ? new Date(time.value).getTime() : undefined,
      break_s: number("break_s"),
      ready_s: number("ready_s"),
      listed: chosen.has("listed"),
    };
    // The server refuses both names for the same reasons.
    let sentName = organiser.input;
    try {
      await organiser.save();
      sentName = name;
      goTo((await requestAsPlayer("POST", "/tournaments", { body })).url);
      // The button stays busy, so that a second click makes no second tournament.
      await new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.reason.startsWith("name_")) mark(sentName, error.message);
      else if (error.reason === "start_out_of_range")
        mark(time, "Choose a time between now and a year from now.");
      else throw error;
    }
  });
  return form;
}

/** Show a refusal under its field, until that is changed. @param {HTMLInputElement} input @param {string} message */
function mark(input, message) {
  const note = el(
    "strong.cup-problem.small",
    { id: `${input.name}-problem`, role: "alert" },
    message,
  );
  input.after(note);
  input.setAttribute("aria-invalid", "true");
  input.addEventListener("input", () => unmark(input), { once: true });
  input.focus();
  input.scrollIntoView({ block: "center" });
}

/** @param {HTMLInputElement} input */
function unmark(input) {
  document.getElementById(`${input.name}-problem`)?.remove();
  input.removeAttribute("aria-invalid");
}

/** @param {string} legend @param {string} name @param {string[][]} options @param {string} chosen */
function radios(legend, name, options, chosen) {
  const choices = options.map(([value, label, note]) =>
    check(
      { type: "radio", name, value, checked: value === chosen },
      el("span", label, " ", el("small", note)),
    ),
  );
  return el("fieldset.field.options", el("legend", legend), choices);
}

/** @param {string} name @param {Record<number, string>} options @param {number} chosen */
function select(name, options, chosen) {
  const option = (/** @type {string[]} */ [value, text]) =>
    el("option", { value, selected: value === `${chosen}` }, text);
  return el("select", { name }, Object.entries(options).map(option));
}

/** A program may have chosen a length that the list lacks. @type {typeof select} */
const lengths = (name, options, chosen) =>
  select(name, { [chosen]: duration(chosen), ...options }, chosen);

/** An earlier event's weekday and time, or else a quarter hour soon. @param {number | null} earlier */
function suggestedTime(earlier) {
  const now = Date.now();
  const date = new Date(earlier ?? Math.ceil(now / QUARTER_HOUR_MS + 1) * QUARTER_HOUR_MS);
  while (date.getTime() < now) date.setDate(date.getDate() + 7);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, "2000-01-01T00:00".length);
}
