"""A game's spec as look-up tables, for code that tries a great many moves.

`home` is always the height of each foundation, in the game's order.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from samedeal.rules.cards import FACE_DOWN, KING, PACK, SUITS, Card, rank, suit, turn_up
from samedeal.rules.piles import followers
from samedeal.rules.specs import Order

_BYTES = range(256)

# Indexed by any byte of a pile. A face-down card has a rank that no foundation asks for.
RANK = tuple(rank(card) if card in PACK else 99 for card in _BYTES)
SUIT = tuple(suit(card) if card in PACK else 0 for card in _BYTES)
FACE_UP = bytes(map(turn_up, _BYTES))
SINGLE = tuple(bytes([card]) for card in _BYTES)
# Between piles that are joined into one row. It is no card.
SEPARATOR = b"\xff"


class Building(NamedTuple):
    """A card may lie on `below` when `kind[card] == wants[below]`: never, if one is face down.

    The cards that it may lie on are its parents. `parents[card]` has a bit set for each.
    """

    kind: tuple[int, ...]
    wants: tuple[int, ...]
    parents: tuple[int, ...]


@cache
def counted_from(base: int) -> bytes:
    """A table for `bytes.translate` that shifts every rank, so that the base becomes the Ace."""
    shifted = bytearray(_BYTES)
    for card in PACK:
        shifted[card] = KING * SUIT[card] + (RANK[card] - base) % KING
        shifted[card | FACE_DOWN] = shifted[card] | FACE_DOWN
    return bytes(shifted)


@cache
def building(order: Order, wraps: bool = False) -> Building:
    """Cards that can follow the same card are of one kind, which is named by the first of them."""
    kind, wants, parents = [-1] * 256, [-2] * 256, [0] * 256
    for below in PACK:
        cards = followers(order, wraps)[below]
        for card in cards:
            kind[card] = wants[below] = cards[0]
            parents[card] |= 1 << below
    return Building(tuple(kind), tuple(wants), tuple(parents))


@lru_cache(maxsize=1024)
def ready_cards(home: bytes) -> Mapping[Card, int]:
    """The cards that can go home next, each with the first foundation that takes it."""
    return {
        KING * (index % len(SUITS)) + height: index
        for index, height in reversed([*enumerate(home)])
        if height < KING
    }


def cards_at_home(home: bytes) -> list[Card]:
    highest = [max(home[index :: len(SUITS)]) for index in range(len(SUITS))]
    return [card for card in PACK if RANK[card] <= highest[SUIT[card]]]


def is_safe(order: Order, home: bytes, card: Card, wraps: bool = False) -> bool:
    """Whether the tableau can spare a card: whatever might lie on it could go home instead.

    Ranks count from the base. Where the tableau `wraps`, a base card may be needed for the last
    rank to lie on, so nothing is safe until all of them are home.
    """
    if wraps and 0 in home:
        return False
    return RANK[card] <= _highest_safe_ranks(order, home)[SUIT[card]]


@lru_cache(maxsize=1024)
def _highest_safe_ranks(order: Order, home: bytes) -> tuple[int, ...]:
    """For each suit. Its lower foundation counts, so that a card never shuts out its twin."""
    clubs, diamonds, hearts, spades = (
        min(home[index :: len(SUITS)]) for index in range(len(SUITS))
    )
    black, red = min(clubs, spades), min(diamonds, hearts)
    own_colour_lead = 3 if order == "down_alternating" else 2
    for_black = min(red + 2, black + own_colour_lead)
    for_red = min(black + 2, red + own_colour_lead)
    return (
        min(for_black, clubs + 1),
        min(for_red, diamonds + 1),
        min(for_red, hearts + 1),
        min(for_black, spades + 1),
    )
