/** Entrants' names, with namesakes told apart. An entrant has no seat, so namesakes count from 1. */

import { look, nameElement, nameText } from "../../lib/names.js";

/** @import { Named } from "../../lib/names.js" */
/** @import { Tournament } from "../../net/tournament-view.js" */

/** @typedef {ReturnType<typeof namesIn>} Names */

/** @param {Tournament} tournament */
export function namesIn({ matches, standings, you }) {
  const all = [
    ...matches.flatMap(({ players }) => players),
    ...standings,
    ...(you ? [you.standing] : []),
  ];
  const known = new Map(all.map((each) => [each.player, each]));
  /** @type {Map<string, Named[]>} */
  const alike = new Map();
  /** @type {Map<string, [Named, Named[]]>} */
  const named = new Map();
  // In the order of their ids, so that a number stays when places change.
  for (const [player, entrant] of [...known].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const key = look(entrant.name);
    const namesakes = alike.get(key) ?? [];
    const own = { ...entrant, seat: namesakes.length };
    namesakes.push(own);
    alike.set(key, namesakes);
    named.set(player, [own, namesakes]);
  }
  /** @param {string} player @returns {[Named, Named[]]} */
  const of = (player) => named.get(player) ?? [{ name: "An entrant", seat: 0 }, []];
  return {
    /** @param {string} player */
    has: (player) => named.has(player),
    /** @param {string} player */
    element: (player) => nameElement(...of(player)),
    /** For a race's own rows, which would number namesakes by their seats. @param {string} player */
    numbered(player) {
      const [{ name, seat }, namesakes] = of(player);
      return namesakes.length > 1 ? `${name} #${seat + 1}` : name;
    },
    /** @param {string} player */
    text: (player) => nameText(...of(player)),
  };
}
