"""A game's rules as data. The engine, the players, the solver and the browser all read these.

Every log stores its game's spec, without the fields that have their default. So a new field needs
a default that leaves the earlier games as they were, and no default or meaning may ever change.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

Role: TypeAlias = Literal["tableau", "foundation", "cell", "reserve", "stock", "waste"]
Order: TypeAlias = Literal["nothing", "up_in_suit", "down_alternating", "down_any_suit"]


class PileSpec(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """`count` piles that play alike. Foundations are for clubs, diamonds, hearts, spades in order.

    `deal` spells each pile from the bottom: `d` is a card dealt face down, `u` one dealt face up.
    A single spelling is for all the piles. `aces` starts each foundation with its Ace, `base` sends
    the deck's first card home, and `rest` is every card left over, face down. With `kings_sink`,
    Kings are dealt to the bottom.

    `takes` says which card may go on the top one; where it `wraps`, Ace and King are neighbours.
    `empty_takes` says what may start the pile: `base` is a card of the rank that was dealt home,
    and `any` is a card or a run. A pile that `refills` takes the reserve's top card as it empties.

    `gives` says what a move may take from it. A run that `needs_room` is no longer than could be
    moved card by card through the empty cells and piles. A stock is drawn from instead, `draws`
    cards at a time, and may be gone through `passes` times, or without that field any number.
    """

    role: Role
    count: Annotated[int, Meta(ge=1, le=16)] = 1
    deal: tuple[str, ...] | Literal["aces", "base", "rest"] = ()
    kings_sink: bool = False
    takes: Order = "nothing"
    empty_takes: Literal["nothing", "ace", "king", "base", "single_card", "any"] = "nothing"
    gives: Literal["nothing", "top", "top_or_all", "run"] = "top"
    passes: int | None = None
    draws: Annotated[int, Meta(ge=1, le=3)] = 1
    wraps: bool = False
    refills: bool = False
    needs_room: bool = False


class GameSpec(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One spec for each role that the game has, in the order in which they are dealt and listed.

    The game is played with one pack for every four foundations.
    """

    piles: tuple[PileSpec, ...]

    def of(self, role: Role) -> PileSpec | None:
        return next((spec for spec in self.piles if spec.role == role), None)
