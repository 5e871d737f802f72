/** The part of a result that lets anybody check it. */

import { checkCommitment } from "../../components/commitment.js";
import { definitionList, el, fill } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Race, Reveal } from "../../net/messages.js" */

const VERDICTS = {
  witnessed: ["good", "Deal checked", "It is the one promised to this browser before the start."],
  matches: ["good", "Deal checked", "Your browser found that it matches the race's commitment."],
  broken: ["bad", "Deal does not match", "It is not the deal that the server had committed to."],
  unchecked: [
    "",
    "Deal not checked",
    "A browser can do that only over HTTPS. The record has the proof.",
  ],
};

/** @param {Race} race @param {Reveal} reveal */
export function proof(race, reveal) {
  const verdict = el("p.small");
  checkCommitment(race, reveal).then((outcome) => {
    const [tone, label, meaning] = VERDICTS[outcome];
    fill(verdict, el("span", { class: `badge ${tone}` }, label), ` ${meaning}`);
  });
  const { salt, seed, deck } = reveal;
  const facts = { Commitment: race.commitment, Salt: salt, Seed: seed, Deck: deck.join(" ") };
  /** @type {[string, Child][]} */
  const known = Object.entries(facts).flatMap(([term, value]) =>
    value === null ? [] : [[term, el("code", value)]],
  );
  const formula = el("code", `salt:${race.game}:deck`);
  const record = { href: `/api/v1/races/${race.id}/record`, download: `samedeal-${race.id}.json` };
  return el(
    "section.proof",
    { "aria-label": "Proof" },
    verdict,
    el("a.small", { ...record }, "Download the record"),
    el(
      "details.small",
      el("summary", "Check it yourself"),
      el("p", "The commitment is the SHA-256 of ", formula, "."),
      definitionList("", known),
    ),
  );
}
