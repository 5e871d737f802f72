"""The bodies of the routes for the server's bots, hints and reviews."""

from typing import Literal, TypeAlias

from msgspec import Struct

LevelName: TypeAlias = Literal["beginner", "casual", "skilled", "expert"]
Outcome: TypeAlias = Literal["won", "still_winnable", "thrown_away", "lost_from_deal", "unknown"]


class NewBot(Struct, forbid_unknown_fields=True):
    level: LevelName = "casual"


class SeatedBot(Struct):
    seat: int
    player: str
    name: str


class Suggestion(Struct):
    """`move` is null where the careful player finds no way on."""

    move: str | None


class SeatReview(Struct, frozen=True):
    """What the solver proved about one run. The numbers count its commands, so 0 is the deal.

    `line` wins from the position after `winnable_after` commands. From `lost_after` commands on,
    nothing wins. For `thrown_away` the two are neighbours, so command number `lost_after` lost the
    game. For `unknown` the turn lies between them, and either may be null.
    """

    seat: int
    outcome: Outcome
    winnable_after: int | None
    lost_after: int | None
    line: list[str]


class RaceReview(Struct):
    """Until it is `complete`, `seats` lacks the runs that are still being solved: ask again."""

    complete: bool
    seats: list[SeatReview]
