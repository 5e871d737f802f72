"""What the creator of a race chooses."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from samedeal.protocol.limits import SEED_CHARACTERS

Grade: TypeAlias = Literal["fair", "easy", "hard", "any"]
Undo: TypeAlias = Literal["off", "safe", "free"]
Watch: TypeAlias = Literal["live", "sealed"]

Seats: TypeAlias = Annotated[int, Meta(ge=1, le=64)]
TimeLimit: TypeAlias = Annotated[int, Meta(ge=1, le=3600)]
Countdown: TypeAlias = Annotated[int, Meta(ge=0, le=60)]
AfterWin: TypeAlias = Annotated[int, Meta(ge=0, le=3600)]


class Settings(Struct, frozen=True):
    """A race's settings, with every default filled in. A given seed or deck shows as deal `any`."""

    game: str
    seats: Seats = 2
    time_limit_s: TimeLimit = 600
    countdown_s: Countdown = 3
    after_win_s: AfterWin = 60
    undo: Undo = "safe"
    watch: Watch = "live"
    listed: bool = False
    deal: Grade = "fair"


class NewRace(Settings, frozen=True, forbid_unknown_fields=True):
    """The settings of a race to create. A `seed` or a `deck` takes the place of `deal`."""

    deal: Grade | UnsetType = UNSET  # type: ignore[assignment]
    seed: Annotated[str, Meta(max_length=SEED_CHARACTERS)] | None = None
    deck: list[str] | None = None
