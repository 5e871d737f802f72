/** The fields for a race's settings, which the forms for a custom race and a next game arrange. */

import { openDialog } from "../lib/dialog.js";
import { button, el, find } from "../lib/dom.js";
import { onSubmit } from "../lib/feedback.js";
import { duration } from "../lib/format.js";
import { gameSelect } from "./game-field.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Settings } from "../net/messages.js" */
/** @import { GameSelect, MenuEntry } from "./game-field.js" */

/** @typedef {Settings & {first_to: number | null, rated?: boolean}} Choices */

const TIME_LIMITS = {
  60: "1 minute",
  180: "3 minutes",
  300: "5 minutes",
  600: "10 minutes",
  1200: "20 minutes",
  3600: "1 hour",
};
const DEALS = { easy: "Easy", fair: "Fair", hard: "Hard", any: "Plain shuffle" };
const UNDO = { off: "Off", safe: "Back to the last card turned up", free: "Any move" };
const WATCH = [
  ["live", "Live boards", "A racer could watch the others from another window."],
  ["sealed", "Progress only", "Boards stay sealed until the end, so nobody can peek."],
];
const ABOUT_DEALS =
  "Careful play wins easy, fair and hard deals alike, and a hard one punishes slips. " +
  "A plain shuffle often cannot be won.";
const ABOUT_RATED = "The result moves ratings. The boards are sealed, and no bots play.";

/** @param {Choices} shown @param {{menu: MenuEntry[], rated_races: boolean}} offer */
export function raceFields(shown, { menu, rated_races }) {
  /** @param {string} label @param {keyof Choices} name @param {Record<string, string>} options */
  function choice(label, name, options) {
    const option = (/** @type {string[]} */ [value, text]) =>
      el("option", { value, selected: value === `${shown[name]}` }, text);
    return field(label, el("select", { name }, Object.entries(options).map(option)));
  }
  /** @param {string} label @param {keyof Choices} name @param {number} min @param {number} max */
  function number(label, name, min, max, blank = "") {
    const limits = { min, max, required: !blank, placeholder: blank || null };
    const input = { type: "number", inputmode: "numeric", name, value: shown[name], ...limits };
    return field(label, el("input", input));
  }
  const { time_limit_s: limit } = shown;
  // A program may have chosen a limit that the list lacks.
  const time = choice("Time limit", "time_limit_s", { [limit]: duration(limit), ...TIME_LIMITS });
  const games = gameSelect(menu, shown.game);
  followUsualLimit(games, find("select", time));
  const watch = WATCH.map(([value, label, note]) =>
    check(
      { type: "radio", name: "watch", value, checked: value === shown.watch },
      el("span", label, " ", el("small", note)),
    ),
  );
  return {
    games,
    game: field("Game", games.select),
    field: el(
      "div.fields",
      number("Racers", "seats", 1, 64),
      number("First to N wins", "first_to", 1, 50, "No limit"),
    ),
    deal: [el("div.fields", time, choice("Deal", "deal", DEALS)), el("p.muted.small", ABOUT_DEALS)],
    audience: [
      el("fieldset.field.options", el("legend", "Spectators see"), watch),
      ...(rated_races ? [ratedField(Boolean(shown.rated), watch)] : []),
      check({ name: "listed", checked: shown.listed }, "List it on the home page"),
    ],
    details: [
      choice("Undo", "undo", UNDO),
      el(
        "div.fields",
        number("Countdown, in seconds", "countdown_s", 0, 60),
        number("Seconds left after a win", "after_win_s", 0, 3600),
      ),
    ],
  };
}

/** A rated race is sealed, so each choice sets the other. @param {boolean} checked @param {HTMLElement[]} watch */
function ratedField(checked, watch) {
  const rated = check(
    { name: "rated", checked },
    el("span", "Rated ", el("small.muted", ABOUT_RATED)),
  );
  const [own, live, sealed] = [rated, ...watch].map(
    (label) => /** @type {HTMLInputElement} */ (find("input", label)),
  );
  own.addEventListener("input", () => {
    if (own.checked) sealed.checked = true;
  });
  live.addEventListener("input", () => {
    own.checked = false;
  });
  return el("div.options", rated);
}

/** A longer game gets more time, unless the limit was changed. @param {GameSelect} games @param {HTMLSelectElement} limit */
function followUsualLimit({ select, chosen }, limit) {
  let usual = chosen().time_limit_s;
  select.addEventListener("input", () => {
    const unchanged = Number(limit.value) === usual;
    usual = chosen().time_limit_s;
    if (unchanged) limit.value = `${usual}`;
  });
}

/** @param {string} label @param {Child[]} content */
export const field = (label, ...content) => el("label.field", el("span", label), content);

/** @param {Record<string, string | boolean>} attributes @param {Child} label */
export const check = (attributes, label) =>
  el("label.check", el("input", { type: "checkbox", ...attributes }), label);

/**
 * @param {object} form
 * @param {string} form.title @param {string} form.action The submit button's label.
 * @param {(Child | Child[])[]} form.main @param {(Child | Child[])[]} form.more Folded away.
 * @param {(chosen: Choices, fields: FormData) => Promise<unknown>} submit
 */
export function openRaceForm({ title, action, main, more }, submit) {
  const details = el("details", el("summary", "More settings"), el("div.stack.gap-3", ...more));
  const form = el(
    "form.stack.gap-3",
    el("h2", title),
    ...main,
    details,
    el("p.notice.bad", { role: "alert", hidden: true }),
    el(
      "div.dialog-actions.line.choices",
      button("", () => dialog.close(), "Cancel"),
      el("button.button.primary", { type: "submit" }, action),
    ),
  );
  const dialog = openDialog(title, form);
  dialog.classList.add("race-form");
  // A browser cannot point at a bad value inside a closed <details>.
  details.addEventListener("invalid", () => details.setAttribute("open", ""), { capture: true });
  onSubmit(form, async (fields) => {
    await submit(choicesIn(fields), fields);
    dialog.close();
  });
  return form;
}

/** @param {FormData} fields */
function choicesIn(fields) {
  const { game, deal, undo, watch } = Object.fromEntries(fields);
  const number = (/** @type {string} */ name) => Number(fields.get(name));
  return /** @type {Choices} */ ({
    game,
    deal,
    undo,
    watch,
    seats: number("seats"),
    time_limit_s: number("time_limit_s"),
    countdown_s: number("countdown_s"),
    after_win_s: number("after_win_s"),
    rated: fields.has("rated"),
    listed: fields.has("listed"),
    // Racing alone wins nothing, so such a series would never end.
    first_to: (number("seats") > 1 && number("first_to")) || null,
  });
}
