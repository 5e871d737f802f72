"""What a race's room asks of the chat, which a feature provides as the hub's `chats`."""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from samedeal.live.connection import Connection
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Snapshot
from samedeal.race.state import Race

if TYPE_CHECKING:
    from samedeal.live.audience import RaceAudience


class Chats:
    """This one has no chat. `channels` has a handler for each pub/sub channel that it needs."""

    channels: Mapping[str, Callable[[str], None]] = {}

    async def open(self, audience: "RaceAudience", race: Race) -> None:
        """Before each new viewer's snapshot. It refuses nobody."""

    def close(self, audience: "RaceAudience") -> None:
        """The race's room is dropped."""

    def follow(self, audience: "RaceAudience", race: Race) -> None:
        """The race's status or host may have changed, or a run may have ended."""

    def complete(
        self, audience: "RaceAudience", snapshot: Snapshot, viewers: Collection[str | None]
    ) -> Snapshot:
        """The snapshot with as much of the chat as all of the viewers may read."""
        return snapshot

    def say(
        self,
        audience: "RaceAudience",
        connection: Connection,
        text: str,
        answer: Callable[[Refusal | None], None],
    ) -> None:
        """Returns at once, and calls `answer` when the line has been stored or refused."""
        answer(Refusal.of("chat_off"))

    def on_gap(self) -> None:
        """Messages on the channels may have been lost."""
