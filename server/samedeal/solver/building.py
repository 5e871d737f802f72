"""The building rules as look-up tables, for code that weighs a great many moves."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from samedeal.rules.cards import PACK, Card, is_red, rank, suit
from samedeal.rules.games import Rules
from samedeal.rules.piles import followers

_BYTES = range(256)

# Indexed by any byte of a pile. A face-down card has a rank that no foundation asks for.
RANK = tuple(rank(card) if card in PACK else 99 for card in _BYTES)
SUIT = tuple(suit(card) if card in PACK else 0 for card in _BYTES)
ALONE = tuple(bytes([card]) for card in _BYTES)

# For each suit: the two suits of the other colour, and the other suit of its own.
_RELATIVES = ((1, 2, 3), (0, 3, 2), (0, 3, 1), (1, 2, 0))


class Building(NamedTuple):
    """A card may lie on `below` when `kind[card] == wants[below]`: never, if one is face down.

    `parents[card]` has a bit set for each card that it may lie on.
    """

    kind: tuple[int, ...]
    wants: tuple[int, ...]
    parents: tuple[int, ...]


@cache
def building(rules: Rules) -> Building:
    alternating = rules.builds == "alternating"
    takes = followers("down_alternating" if alternating else "down_any_suit")
    kind, wants, parents = [-1] * 256, [-2] * 256, [0] * 256
    for card in PACK:
        kind[card] = 2 * rank(card) + (alternating and is_red(card))
        wants[card] = 2 * (rank(card) - 1) + (alternating and not is_red(card))
        parents[card] = sum(1 << below for below in PACK if card in takes[below])
    return Building(tuple(kind), tuple(wants), tuple(parents))


def is_safe(rules: Rules, home: Sequence[int], card: Card) -> bool:
    """Whether the tableau can spare a card: whatever might lie on it could go home instead."""
    height = RANK[card] - 2
    if height <= 0:
        return True
    if rules.builds == "any_suit":
        return min(home) >= height
    first, second, twin = _RELATIVES[SUIT[card]]
    return home[first] >= height and home[second] >= height and home[twin] >= height - 1
