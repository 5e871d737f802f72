"""The commands of a race. Those that a socket may send are in `protocol.to_server`."""

from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.settings import Seats
from samedeal.protocol.to_server import Here, Leave, Numbered, Ready, Start
from samedeal.race.events import Span


class Join(Struct, frozen=True):
    bot: bool = False
    level: str | None = None


class Lagged(Struct, frozen=True, gc=False):
    """A command, and the round trip that the server measured on the socket that brought it."""

    command: Numbered
    round_trip_ms: int


class Hint(Struct, frozen=True):
    """Note in the log that the seat has used a hint."""


class Interrupt(Struct, frozen=True):
    """Note in the log that server outages ran into the race."""

    outages: tuple[Span, ...] = ()


class Evict(Struct, frozen=True):
    """Take a banned or erased player out: of a lobby by leaving, and of a race by stopping."""


class Remove(Struct, frozen=True):
    """In a lobby, free a seat or open a reserved one. In a race, warn an idle racer.

    Seat numbers are used again, so `occupant` may name the player who is meant.
    """

    seat: int
    occupant: str | None = None


class Readmit(Struct, frozen=True):
    player: str


class Lock(Struct, frozen=True):
    locked: bool


class Resize(Struct, frozen=True):
    seats: Seats


class HandOn(Struct, frozen=True):
    to: str


class Cancel(Struct, frozen=True):
    """With `replaced_by`, the id of a race with other settings, only a lobby can be cancelled."""

    replaced_by: str | None = None


class StandIn(Struct, frozen=True):
    """Move the host's role, because its holder has gone or its owner is back."""

    player: str
    instead_of: str


class Extend(Struct, frozen=True):
    """Keep a lobby open for longer, because its host is in it."""


class CallOff(Struct, frozen=True):
    """Cancel a tournament's race, because its round is void."""


class Close(Struct, frozen=True):
    """Cancel a race, because a moderator says so."""


HostCommand: TypeAlias = Remove | Readmit | Lock | Resize | HandOn | Cancel
# The server gives these itself, in no player's name.
ServerCommand: TypeAlias = Interrupt | StandIn | Extend | CallOff | Close
Command: TypeAlias = (
    Join
    | Leave
    | Ready
    | Start
    | Numbered
    | Lagged
    | Hint
    | Here
    | Evict
    | HostCommand
    | ServerCommand
)
