"""The commands of a race. Those that a socket may send are in `protocol.to_server`."""

from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.to_server import Leave, Numbered, Ready, Start


class Join(Struct, frozen=True):
    bot: bool = False
    level: str | None = None


class Hint(Struct, frozen=True):
    """Note in the log that the seat has used a hint."""


class Interrupt(Struct, frozen=True):
    """Note in the log that a server outage ran into the race."""


class Evict(Struct, frozen=True):
    """Take a banned or erased player out: of a lobby by leaving, and of a race by stopping."""


Command: TypeAlias = Join | Leave | Ready | Start | Numbered | Hint | Interrupt | Evict
