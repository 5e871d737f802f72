"""What a race's log holds.

These are stored and exported, so they never change. A field is only ever added last, with a
default, which a record leaves out. They name players by id, so that a name can be changed or
erased.
"""

from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import FirstTo, Seats, Settings
from samedeal.protocol.views import Kind, SeatStatus, Source
from samedeal.rules.specs import GameSpec

FORMAT_VERSION = 2
KNOWN_FORMATS = (1, 2)

# As an event's `by`, any of the site's moderators. The record of their actions says which.
MODERATOR = "moderator"

# The first and the last moment of something.
Span: TypeAlias = tuple[int, int]


class _Event(Struct, frozen=True, gc=False, tag=str.lower, omit_defaults=True):
    seq: int
    at: int


class Series(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The race is the `number`th of the series that began with the race `first`.

    It is the rematch of `previous`, and all rematches before it go back to `origin`. Where `first`
    or `origin` is this very race, it is null.
    """

    first: str | None = None
    number: int = 1
    first_to: FirstTo | None = None
    previous: str | None = None
    origin: str | None = None


class Terms(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a lobby with a host begins. A rematch inherits most of it from the race before.

    `reserved` has each player's seat. `stand_in` has the host's role while the creator is gone.
    """

    host_starts: bool = False
    locked: bool = False
    reserved: dict[str, int] = {}
    reserved_until: int = 0
    regulars: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    stand_in: str | None = None


class Assignment(Struct, frozen=True):
    """The race is the `number`th of a tournament. Its `players` are in the order of their seats.

    It is cancelled unless the `fewest` of them are ready in time.
    """

    tournament: str
    round: int
    number: int
    players: tuple[str, ...]
    fewest: int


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
    series: Series | None = None
    terms: Terms | None = None
    assignment: Assignment | None = None


class Dealt(_Event, frozen=True):
    """Always second. The deck is the `seed`'s, the `number`'s, or without either was given.

    In practice from a position, the `opening` moves lead to that position.
    """

    seed: str | None
    salt: str
    deck: tuple[str, ...]
    opening: tuple[str, ...]
    number: int | None = None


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
    """`seat` left a race whose seats were given out, or the host `by` cancelled it, or it expired.

    `replaced_by` is the id of a rematch with other settings. `by` may also be a tournament's id,
    or `MODERATOR`.
    """

    seat: int | None
    by: str | None = None
    replaced_by: str | None = None


class TimedOut(_Event, frozen=True, tag="timed_out"):
    """The seat's time is up, while a rival with more credit for lag still has some."""

    seat: int


class Declined(_Event, frozen=True):
    """The player for whom the seat was reserved does not want it."""

    seat: int


class Opened(_Event, frozen=True):
    """Reserved seats are now anybody's: `by` the host, or because their time is up."""

    seats: tuple[int, ...]
    by: str | None


class Extended(_Event, frozen=True):
    """The lobby is in use, so it lasts until `start_by`."""

    start_by: int


class Removed(_Event, frozen=True):
    """The host freed a seat in the lobby. A person who sat in it cannot join again."""

    seat: int
    by: str


class Readmitted(_Event, frozen=True):
    player: str
    by: str


class Locked(_Event, frozen=True):
    locked: bool
    by: str


class Resized(_Event, frozen=True):
    seats: Seats
    by: str


class HostChanged(_Event, frozen=True, tag="host_changed"):
    """The role is given for good only `by` its owner. Null means that the server moved it."""

    player: str
    by: str | None


class Warned(_Event, frozen=True):
    """The seat has been idle. Unless it moves or answers, its run ends at `until`."""

    seat: int
    by: str
    until: int


class Dismissed(_Event, frozen=True):
    """The seat answered its warning."""

    seat: int


class IdledOut(_Event, frozen=True, tag="idled_out"):
    """The seat did not answer its warning. It is stopped, and keeps its score."""

    seat: int


SeatCommand: TypeAlias = Moved | Undone | SentHome | Stopped
LobbyEvent: TypeAlias = Joined | Left | Declined | Opened | Readied | Extended | Countdown
HostEvent: TypeAlias = Removed | Readmitted | Locked | Resized | HostChanged | Warned | Dismissed
Event: TypeAlias = (
    Created
    | Dealt
    | LobbyEvent
    | HostEvent
    | Started
    | SeatCommand
    | Hinted
    | Interrupted
    | Finished
    | Cancelled
    | TimedOut
    | IdledOut
)
