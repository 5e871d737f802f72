"""Cards are small integers, so that a pile is a `bytes`.

0 to 51 are clubs, diamonds, hearts and spades, each Ace to King. A card that lies face down has
the `FACE_DOWN` bit set; where its face must not be known, it is `UNKNOWN`.
"""

from typing import TypeAlias

from samedeal.rules.errors import NotationError, quoted

Card: TypeAlias = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13
PACK = range(52)

FACE_DOWN = 0x40
UNKNOWN = 0x7F
HIDDEN_TEXT = "##"

RANK_NAMES = ("Ace", *map(str, range(2, 11)), "Jack", "Queen", "King")
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")

_TEXTS = [rank + suit for suit in SUITS for rank in RANKS]
_CARDS = {text: card for card, text in enumerate(_TEXTS)}
_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def rank(card: Card) -> int:
    """1 for an Ace, up to 13 for a King."""
    return card % 13 + 1


def suit(card: Card) -> int:
    return card // 13


def is_red(card: Card) -> bool:
    return 13 <= card < 39


def is_face_down(card: Card) -> bool:
    return card >= FACE_DOWN


def turn_up(card: Card) -> Card:
    """An unknown card stays unknown."""
    return card if card == UNKNOWN else card & ~FACE_DOWN


def card_text(card: Card) -> str:
    """`TD` for the ten of diamonds, and `##` for any card that is face down."""
    return HIDDEN_TEXT if card >= FACE_DOWN else _TEXTS[card]


def card_name(card: Card) -> str:
    return f"the {RANK_NAMES[rank(card) - 1]} of {SUIT_NAMES[suit(card)]}"


def parse_card(text: str) -> Card:
    """Read `TD`, `td`, `10D` or `T♦`."""
    card = _CARDS.get(text.strip().upper().translate(_SUIT_SIGNS).replace("10", "T"))
    if card is None:
        raise NotationError(f"{quoted(text)} is not a card. Write a rank and a suit, as in TD.")
    return card
