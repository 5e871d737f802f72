/** The form for a race with settings of one's own. */

import { check, field, openRaceForm, raceFields } from "../../components/race-form.js";
import { createRace, startRace, visit } from "../../components/races.js";
import { seedField } from "../../components/seed-field.js";
import { el, find, pageData } from "../../lib/dom.js";

const ABOUT_SEEDS =
  "The same text always deals the same cards, as a plain shuffle. " +
  "Racers are told that the deal is a known one.";

/** @param {string} game @param {{listed?: boolean}} [preset] */
export function openCustomRace(game, { listed = false } = {}) {
  const { games, defaults, seed_characters } = pageData("custom-race-data");
  const fields = raceFields({ ...defaults, first_to: null, game, listed }, games);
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
      main: [fields.game, fields.field, hostOnly, fields.deal, fields.audience],
      more: [fields.details, field("Seed", seed, el("small", ABOUT_SEEDS))],
    },
    async (chosen, entered) => {
      const settings = { ...chosen, seed: readSeed() || undefined };
      await (entered.has("host_only") ? visit(await createRace(settings)) : startRace(settings));
    },
  );
  const readSeed = seedField(seed);
  form.addEventListener("input", () => {
    find("[name=deal]", form).toggleAttribute("disabled", readSeed() !== "");
  });
}
