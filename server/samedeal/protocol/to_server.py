"""What a client sends on a race's socket. `n` numbers a seat's accepted commands from 1."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

Number: TypeAlias = Annotated[int, Meta(ge=1, le=2**31 - 1)]


class _Message(Struct, frozen=True, gc=False, tag=str.lower):
    pass


class Ready(_Message, frozen=True):
    """The countdown starts when every seat is taken and ready."""


class Start(_Message, frozen=True):
    """Start with those who are ready. From the host, or a seat that was ready a minute ago."""


class Leave(_Message, frozen=True):
    """Give up the seat, or decline a reserved one, before the countdown."""


class Here(_Message, frozen=True):
    """Dismiss the warning that this run is about to be ended for idling. A move does that too."""


class Play(_Message, frozen=True, tag="move"):
    """Play a move."""

    n: Number
    move: str


class Undo(_Message, frozen=True):
    """Take the last move back."""

    n: Number


class Finish(_Message, frozen=True):
    """Send every card home at once."""

    n: Number


class Stop(_Message, frozen=True):
    """End here, and keep this score."""

    n: Number


class Sync(_Message, frozen=True):
    """Ask for a snapshot."""


class Say(_Message, frozen=True, tag="chat"):
    """Write a line in the chat. It comes back as `chat`, or is refused with a `chat_` reason."""

    text: str


class Ping(_Message, frozen=True):
    """Ask for a pong, which repeats `t`."""

    t: int | float | str | None = None


Numbered: TypeAlias = Play | Undo | Finish | Stop
ClientMessage: TypeAlias = Ready | Start | Leave | Here | Numbered | Sync | Say | Ping
