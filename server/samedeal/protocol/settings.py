"""What the creator of a race chooses."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from samedeal.protocol.limits import SEED_CHARACTERS
from samedeal.rules.games import Game

Grade: TypeAlias = Literal["fair", "easy", "hard", "any"]
Undo: TypeAlias = Literal["off", "safe", "free"]
Watch: TypeAlias = Literal["live", "sealed"]

Seats: TypeAlias = Annotated[int, Meta(ge=1, le=64)]
TimeLimit: TypeAlias = Annotated[int, Meta(ge=1, le=3600)]
Countdown: TypeAlias = Annotated[int, Meta(ge=0, le=60)]
AfterWin: TypeAlias = Annotated[int, Meta(ge=0, le=3600)]
FirstTo: TypeAlias = Annotated[int, Meta(ge=1, le=50)]

_SECONDS_A_PACK = 600


def usual_time_limit_s(game: Game) -> int:
    return _SECONDS_A_PACK * game.packs


class Settings(Struct, frozen=True):
    """A race's settings, with every default filled in. A deal that was given shows as `any`."""

    game: str
    seats: Seats = 2
    time_limit_s: TimeLimit = _SECONDS_A_PACK
    countdown_s: Countdown = 3
    after_win_s: AfterWin = 60
    undo: Undo = "safe"
    watch: Watch = "live"
    listed: bool = False
    deal: Grade = "fair"


class NewRace(Settings, frozen=True, forbid_unknown_fields=True):
    """The settings of a race to create. A `seed`, a `deck` or a `number` takes the place of `deal`.

    `number` is that of a FreeCell deal. The time limit is 600 s for each pack, unless it is given.
    `first_to` wins end its series. With `host_starts`, only the host starts early or chooses bots.
    On a site for members only, a sealed race on a secret deal can be `rated`.
    """

    time_limit_s: TimeLimit | UnsetType = UNSET  # type: ignore[assignment]
    deal: Grade | UnsetType = UNSET  # type: ignore[assignment]
    seed: Annotated[str, Meta(max_length=SEED_CHARACTERS)] | None = None
    deck: list[str] | None = None
    number: int | None = None
    first_to: FirstTo | None = None
    host_starts: bool = False
    rated: bool = False


class NextRace(Struct, frozen=True, forbid_unknown_fields=True):
    """What the host changes for a rematch. The rest stays as it was."""

    game: str | UnsetType = UNSET
    seats: Seats | UnsetType = UNSET
    time_limit_s: TimeLimit | UnsetType = UNSET
    countdown_s: Countdown | UnsetType = UNSET
    after_win_s: AfterWin | UnsetType = UNSET
    undo: Undo | UnsetType = UNSET
    watch: Watch | UnsetType = UNSET
    listed: bool | UnsetType = UNSET
    deal: Grade | UnsetType = UNSET
    first_to: FirstTo | UnsetType | None = UNSET
    host_starts: bool | UnsetType = UNSET
    rated: bool | UnsetType = UNSET


class WhoseSeat(Struct, frozen=True):
    """With an `occupant`'s id, a seat that somebody else has taken meanwhile is left alone."""

    occupant: Annotated[str, Meta(max_length=64)] | None = None


class RaceChanges(Struct, frozen=True, forbid_unknown_fields=True):
    """`seats` can only grow. `host` is the id of the seated person who takes the role over."""

    seats: Seats | UnsetType = UNSET
    locked: bool | UnsetType = UNSET
    host: Annotated[str, Meta(max_length=64)] | UnsetType = UNSET
