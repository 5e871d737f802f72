/** Cards are their text: `TD` for the ten of diamonds, and `##` for one that is face down. */

/** @typedef {string} Card */

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const HIDDEN = "##";
export const ACE = 1;
export const KING = 13;

export const RANK_NAMES = "Ace 2 3 4 5 6 7 8 9 10 Jack Queen King".split(" ");
const SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"];

/** 1 for an Ace, up to 13 for a King. @param {Card} card */
export const rank = (card) => RANKS.indexOf(card[0]) + 1;

/** The rank so many steps higher, round the corner from King to Ace.
 * @param {number} from @param {number} steps */
export const rankAfter = (from, steps) => ((from - 1 + steps + KING) % KING) + 1;

/** @param {string} suit Its letter. */
export const suitName = (suit) => SUIT_NAMES[SUITS.indexOf(suit)];

/** @param {Card} card */
export const isRed = (card) => card[1] === "D" || card[1] === "H";

/** @param {Card} card */
export const cardName = (card) => `${RANK_NAMES[rank(card) - 1]} of ${suitName(card[1])}`;
