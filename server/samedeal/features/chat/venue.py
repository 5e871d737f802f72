"""What a chat belongs to: a race with its rematches, or a tournament with its races."""

from collections.abc import Collection, Sequence
from typing import Protocol

from samedeal.features.chat.lines import Guard, Line
from samedeal.features.chat.rules import Terms
from samedeal.race.state import Race


class Venue(Protocol):
    """`id` is the chat's. Only after a `read` is there a `guard`, and anything to ask."""

    id: str

    @property
    def guard(self) -> Guard: ...

    @property
    def heard(self) -> bool:
        """Whether all that can release a line comes to `follow`, so that none need be polled."""

    def terms(self, now: int) -> Terms: ...

    def require_moderator(self, player: str) -> None: ...

    def is_news(self, race_id: str | None, viewer: str | None, lines: Sequence[Line]) -> bool:
        """Whether to read again for a new socket, which is a race's or else the venue's own."""

    def follow(self, race_id: str, race: Race) -> bool:
        """Take a state that a race's room has come to. False if that changes nothing."""

    async def read(self, lines: Sequence[Line] = (), viewers: Collection[str | None] = ()) -> None:
        """Come up to date, for lines that were read before and for this node's viewers."""

    async def holds(self, author: str) -> str:
        """The `held_by` of a line whose text came before the last `read`."""
