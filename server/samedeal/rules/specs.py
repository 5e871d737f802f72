"""A game's rules as data. The engine, the players, the solver and the browser all read these.

Every log stores its game's spec, without the fields that have their default. So a new field needs
a default that leaves the earlier games as they were, and no default or meaning may ever change.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

Role: TypeAlias = Literal["tableau", "foundation", "reserve", "stock", "waste"]
Order: TypeAlias = Literal["nothing", "up_in_suit", "down_alternating", "down_any_suit"]


class PileSpec(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """`count` piles that play alike. Foundations are for clubs, diamonds, hearts, spades in order.

    `deal` spells each pile from the bottom: `d` is a card dealt face down, `u` one dealt face up.
    A single spelling is for all the piles. `aces` starts each foundation with its Ace, and `rest`
    is every card left over, face down. With `kings_sink`, Kings are dealt to the bottom.

    `takes` says which card may go on the top one, and `empty_takes` which may start the pile.
    `gives` says what a move may take from it. A stock is drawn from instead, and may be gone
    through `passes` times, or any number of times without that field.
    """

    role: Role
    count: Annotated[int, Meta(ge=1, le=16)] = 1
    deal: tuple[str, ...] | Literal["aces", "rest"] = ()
    kings_sink: bool = False
    takes: Order = "nothing"
    empty_takes: Literal["nothing", "ace", "king", "single_card"] = "nothing"
    gives: Literal["nothing", "top", "run"] = "top"
    passes: int | None = None


class GameSpec(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One spec for each role that the game has, in the order in which they are dealt and listed.

    The game is played with one pack for every four foundations.
    """

    piles: tuple[PileSpec, ...]

    def of(self, role: Role) -> PileSpec | None:
        return next((spec for spec in self.piles if spec.role == role), None)
