/** Cards are their text: `TD` for the ten of diamonds, and `##` for one that is face down. */

/** @typedef {string} Card */

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const HIDDEN = "##";
export const ACE = 1;
export const KING = 13;
export const PACK_SIZE = 52;

export const RANK_NAMES = "Ace 2 3 4 5 6 7 8 9 10 Jack Queen King".split(" ");
export const SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"];

/** 1 for an Ace, up to 13 for a King. @param {Card} card */
export const rank = (card) => RANKS.indexOf(card[0]) + 1;

/** 0 to 3: clubs, diamonds, hearts, spades. @param {Card} card */
export const suit = (card) => SUITS.indexOf(card[1]);

/** @param {Card} card */
export const isRed = (card) => card[1] === "D" || card[1] === "H";

/** @param {Card} card */
export const cardName = (card) => `${RANK_NAMES[rank(card) - 1]} of ${SUIT_NAMES[suit(card)]}`;
