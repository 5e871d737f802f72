"""The commands of a race. Those that a socket may send are in `protocol.to_server`."""

from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.to_server import Leave, Numbered, Ready, Start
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


Command: TypeAlias = Join | Leave | Ready | Start | Numbered | Lagged | Hint | Interrupt | Evict
