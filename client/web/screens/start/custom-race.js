/** The form for a race with settings of one's own. */

import { givenDeal } from "../../components/given-deal.js";
import { numberField } from "../../components/number-field.js";
import { check, field, openRaceForm, raceFields } from "../../components/race-form.js";
import { createRace, startRace, visit } from "../../components/races.js";
import { el, pageData } from "../../lib/dom.js";

/** @import { MenuEntry } from "../../components/game-field.js" */
/** @import { Choices } from "../../components/race-form.js" */

const ABOUT_SEEDS =
  "The same text always deals the same cards, as a plain shuffle. " +
  "Racers are told that the deal is a known one.";

/** @param {string} game @param {{listed?: boolean, numbered?: boolean}} [preset] */
export function openCustomRace(game, { listed = false, numbered = false } = {}) {
  /** @type {{menu: MenuEntry[], rated_races: boolean, defaults: Choices, seed_characters: number}} */
  const offer = pageData("custom-race-data");
  const { menu, defaults, seed_characters } = offer;
  const { time_limit_s } = menu.find(({ id }) => id === game) ?? defaults;
  const fields = raceFields({ ...defaults, time_limit_s, first_to: null, game, listed }, offer);
  const number = numberField(fields.games);
  const seed = el("input", {
    name: "seed",
    maxlength: seed_characters,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const hostOnly = check({ name: "host_only" }, "I am hosting, and will not race");
  const form = openRaceForm(
    {
      title: "Custom race",
      action: "Create race",
      main: [fields.game, number.element, fields.field, hostOnly, fields.deal, fields.audience],
      more: [fields.details, field("Seed", seed, el("small", ABOUT_SEEDS))],
    },
    async (chosen, entered) => {
      const settings = { ...chosen, ...readGiven() };
      await (entered.has("host_only") ? visit(await createRace(settings)) : startRace(settings));
    },
  );
  const readGiven = givenDeal(form, seed, number, fields.games.select);
  if (numbered) number.input.focus();
}
