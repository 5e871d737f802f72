"""One connection to a race, and what it asks of the race's room."""

from asyncio import Future
from typing import TypeAlias

from msgspec import Struct

from samedeal.live.link import Link
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Sync
from samedeal.race.commands import Command
from samedeal.race.state import Race


class Viewer:
    """A racer or a spectator; which of the two is decided for each message."""

    __slots__ = ("conflicted", "gone", "link", "player", "unanswered")

    def __init__(self, link: Link, player: str | None) -> None:
        self.link = link
        self.player = player
        self.conflicted = False
        self.gone = False
        self.unanswered = 0


class RejectedMessage(Struct, frozen=True):
    """A message that was turned away before the race saw it. Its answer still keeps its place."""

    refusal: Refusal
    n: int | None


class Look(Struct, frozen=True):
    """Asks only for the race as it is now."""


Question: TypeAlias = Command | Sync | Look | RejectedMessage


class Request(Struct):
    """The answer goes to `viewer`'s link, or else to `future`."""

    player: str | None
    question: Question
    viewer: Viewer | None = None
    future: Future[Race] | None = None
