"""A game's piles one by one, each with its name and the cards that it takes."""

from functools import cache

from msgspec import Struct

from samedeal.rules.cards import ACE, KING, PACK, SUITS, UNKNOWN, Card, is_red, rank, suit
from samedeal.rules.specs import Order, PileSpec, Role

# A pile's name is its role's letter, with a number where the role has several piles.
LETTERS: dict[Role, str] = {
    "tableau": "t",
    "foundation": "f",
    "cell": "c",
    "reserve": "r",
    "stock": "s",
    "waste": "w",
}
RESERVE, STOCK, WASTE = LETTERS["reserve"], LETTERS["stock"], LETTERS["waste"]

_STARTING_RANKS = {"nothing": (), "ace": (ACE,), "king": (KING,)}


class Pile(Struct, frozen=True, kw_only=True):
    """`faces` spells the cards that are dealt to it one by one. Only a foundation has a `suit`.

    It takes the cards in `takes[top]`, or those in `empty_takes` while it has no top card. They
    are worked out once, since every move asks several times. A foundation that starts with the
    base has its whole suit in `empty_takes`, and the deal picks one.
    """

    name: str
    role: Role
    spec: PileSpec
    faces: str
    suit: int | None
    takes: tuple[bytes, ...]
    empty_takes: bytes


def piles_of(spec: PileSpec) -> list[Pile]:
    return [_pile(spec, index) for index in range(spec.count)]


def _pile(spec: PileSpec, index: int) -> Pile:
    own_suit = index % len(SUITS) if spec.role == "foundation" else None
    ranks = _STARTING_RANKS.get(spec.empty_takes, range(ACE, KING + 1))
    spellings = spec.deal if isinstance(spec.deal, tuple) else ()
    return Pile(
        name=LETTERS[spec.role] + (str(index + 1) if spec.count > 1 else ""),
        role=spec.role,
        spec=spec,
        faces=spellings[index % len(spellings)] if spellings else "",
        suit=own_suit,
        takes=followers(spec.takes, spec.wraps),
        empty_takes=bytes(
            card for card in PACK if rank(card) in ranks and own_suit in (None, suit(card))
        ),
    )


@cache
def followers(order: Order, wraps: bool = False) -> tuple[bytes, ...]:
    """For each card, those that may go on it. None may go on a card that is face down."""
    return tuple(
        bytes(card for card in PACK if below in PACK and _follows(order, wraps, card, below))
        for below in range(UNKNOWN + 1)
    )


def _follows(order: Order, wraps: bool, card: Card, below: Card) -> bool:
    step = rank(card) - rank(below)
    if wraps and abs(step) == KING - ACE:
        step = -1 if step > 0 else 1
    match order:
        case "up_in_suit":
            return step == 1 and suit(card) == suit(below)
        case "down_alternating":
            return step == -1 and is_red(card) != is_red(below)
        case "down_any_suit":
            return step == -1
        case "nothing":
            return False
