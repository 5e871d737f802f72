/** The fields of one round: its game, and its settings. */

import { givenDeal } from "../../components/given-deal.js";
import { numberField } from "../../components/number-field.js";
import { field, raceFields } from "../../components/race-form.js";
import { el, find, pageData } from "../../lib/dom.js";

/** @import { Choices } from "../../components/race-form.js" */
/** @import { RoundSettings } from "../../net/tournament-view.js" */

/** @typedef {Omit<RoundSettings, "deal"> & {deal?: string, seed?: string | null, number?: number | null}} NewRound */

const ABOUT_SEEDS =
  "The same text always deals the same cards, as a plain shuffle. " +
  "Only you see it beforehand, and racers are told that the deal is a known one.";

let made = 0;

/** @param {NewRound} shown */
export function roundFields(shown) {
  const { menu, seed_characters } = pageData();
  const fields = raceFields(/** @type {Choices} */ (shown), { menu, rated_races: false });
  const number = numberField(fields.games, shown.number);
  const seed = el("input", {
    value: shown.seed,
    maxlength: seed_characters,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const [watch] = fields.audience;
  const settings = el(
    "div.stack.gap-3",
    fields.deal,
    watch,
    fields.details,
    number.element,
    field("Seed", seed, el("small", ABOUT_SEEDS)),
  );
  const readGiven = givenDeal(settings, seed, number, fields.games.select);
  /** @param {string} name @returns {HTMLSelectElement} */
  const input = (name) => find(`[name=${name}]`, settings);

  const deal = input("deal");
  deal.prepend(el("option", { value: "" }, "Best for the game"));
  deal.value = shown.deal ?? "";
  // Radio buttons of one name are one group, and a form has many rounds.
  made += 1;
  for (const radio of watch.querySelectorAll("input")) radio.name += made;

  return {
    game: fields.game,
    settings,
    read: () =>
      /** @type {NewRound} */ ({
        game: fields.games.chosen().id,
        time_limit_s: Number(input("time_limit_s").value),
        countdown_s: Number(input("countdown_s").value),
        after_win_s: Number(input("after_win_s").value),
        undo: input("undo").value,
        watch: find(":checked", watch).getAttribute("value"),
        listed: shown.listed,
        ...(readGiven() ?? { deal: deal.value || undefined }),
      }),
  };
}
