/**
 * A quick, generous look for a way on: pretend that a place, once it has been free, stays free for
 * every card. What cannot be reached even so cannot be reached at all.
 */

import { HIDDEN, KING, rank } from "./cards.js";
import { buildsOn, goesHome } from "./legality.js";
import { isFoundation, isTableau } from "./table.js";

/** @import { Card } from "./cards.js" */
/** @import { Table } from "./table.js" */

/** False proves that no card can be turned up, and none brought home anew. @param {Table} table */
export function mayProgress(table) {
  const { rules } = table.game;
  const piles = Object.entries(table.piles).filter(
    ([name]) => rules.take_back || !isFoundation(name),
  );
  const tableau = piles.filter(([name]) => isTableau(name)).map(([, pile]) => pile);
  /** The cards that could be built on. */
  const free = new Set(tableau.flatMap((pile) => pile.slice(-1)));
  /** @type {Set<Card>} The cards that could leave the place where they lie now. */
  const loose = new Set();

  /** @param {Card} card @param {Card | undefined} lyingOn */
  const hasPlace = (card, lyingOn) =>
    [...free].some((other) => other !== lyingOn && buildsOn(rules, card, other)) ||
    ((rules.empty_pile === "single_card" || (rules.empty_pile === "king" && rank(card) === KING)) &&
      tableau.some((pile) => !pile.length || loose.has(pile[0])));

  for (let known = -1; known < free.size + loose.size; ) {
    known = free.size + loose.size;
    for (const [name, pile] of piles) {
      for (let index = pile.length - 1; index >= 0; index -= 1) {
        const [card, cover] = [pile[index], pile[index + 1]];
        if (!cover || loose.has(cover)) {
          if (card === HIDDEN || goesHome(table, card)) return true;
          if (isTableau(name) || loose.has(card)) free.add(card);
        } else if (!(isTableau(name) && rules.runs_move && buildsOn(rules, cover, card))) break;
        if (hasPlace(card, isTableau(name) ? pile[index - 1] : undefined)) loose.add(card);
      }
    }
  }
  return false;
}
