"""What a race's log holds.

These are stored and exported, so they never change. A field is only ever added last, with a
default, which a record leaves out. They name players by id, so that a name can be changed or
erased.
"""

from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import Settings
from samedeal.protocol.views import Kind, SeatStatus, Source
from samedeal.rules.specs import GameSpec

FORMAT_VERSION = 2
KNOWN_FORMATS = (1, 2)

# The first and the last moment of something.
Span: TypeAlias = tuple[int, int]


class _Event(Struct, frozen=True, gc=False, tag=str.lower, omit_defaults=True):
    seq: int
    at: int


class Created(_Event, frozen=True):
    """Always first. The lobby is cancelled at `start_by`. `tally` counts earlier races' wins.

    `rules_version` names the ruleset, and `rules` are that ruleset's for the game. An older log has
    neither `rules` nor `policy`, and is read with the policy of its `kind`.
    """

    format_version: int
    rules_version: int
    game: str
    settings: Settings
    commitment: str
    start_by: int
    kind: Kind
    creator: str | None
    known_deal: bool
    rated: bool
    embargo_until: int | None
    tally: dict[str, int]
    source: Source | None
    policy: Policy | None = None
    rules: GameSpec | None = None


class Dealt(_Event, frozen=True):
    """Always second. In practice from a position, the `opening` moves lead to that position."""

    seed: str | None
    salt: str
    deck: tuple[str, ...]
    opening: tuple[str, ...]


class Joined(_Event, frozen=True):
    """`level` is set for a bot that the server runs."""

    seat: int
    player: str
    bot: bool
    level: str | None


class Left(_Event, frozen=True):
    seat: int


class Readied(_Event, frozen=True):
    seat: int


class Countdown(_Event, frozen=True):
    """`by` is the player who asked for an early start, which drops the seats that are not ready."""

    starts_at: int
    by: str | None
    dropped: tuple[int, ...]


class Started(_Event, frozen=True):
    """The cards are shown. The clock runs from the countdown's `starts_at`."""


class Moved(_Event, frozen=True):
    """In each of a seat's commands, `lag_ms` is how much of the pause before it was credited."""

    seat: int
    n: int
    move: str
    lag_ms: int = 0


class Undone(_Event, frozen=True):
    seat: int
    n: int
    lag_ms: int = 0


class SentHome(_Event, frozen=True, tag="sent_home"):
    """The `finish` command: every card goes home at once."""

    seat: int
    n: int
    lag_ms: int = 0


class Stopped(_Event, frozen=True):
    seat: int
    n: int
    lag_ms: int = 0


class Hinted(_Event, frozen=True):
    """The seat's first hint."""

    seat: int


class Interrupted(_Event, frozen=True):
    """Server outages ran into this race, so it is not rated. Format 1 does not say when."""

    outages: tuple[Span, ...] = ()


class Placing(Struct, frozen=True, omit_defaults=True):
    """`time_ms` is net of `lag_ms`, the sum of the seat's credits."""

    place: int
    seat: int
    player: str
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    lag_ms: int = 0


class Finished(_Event, frozen=True):
    """Every seat has ended, or time is up for those that have not."""

    standings: tuple[Placing, ...]


class Cancelled(_Event, frozen=True):
    """`seat` is the one that left a race whose seats were given out; null if the lobby expired."""

    seat: int | None


class TimedOut(_Event, frozen=True, tag="timed_out"):
    """The seat's time is up, while a rival with more credit for lag still has some."""

    seat: int


SeatCommand: TypeAlias = Moved | Undone | SentHome | Stopped
Event: TypeAlias = (
    Created
    | Dealt
    | Joined
    | Left
    | Readied
    | Countdown
    | Started
    | SeatCommand
    | Hinted
    | Interrupted
    | Finished
    | Cancelled
    | TimedOut
)
