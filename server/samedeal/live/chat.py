"""What a race's room asks of the chat, which a feature provides as the hub's `chats`."""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Protocol, TypeVar

from samedeal.live.connection import Connection, EncodedMessage
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Snapshot
from samedeal.protocol.tournaments import TournamentSnapshot
from samedeal.race.state import Race

if TYPE_CHECKING:
    from samedeal.live.audience import RaceAudience

AnySnapshot = TypeVar("AnySnapshot", Snapshot, TournamentSnapshot)


class Listeners(Protocol):
    """What a chat asks of the viewers of one race or tournament."""

    @property
    def players(self) -> Collection[str | None]: ...
    def send_to(self, message: EncodedMessage, players: Collection[str]) -> None: ...
    def send_to_all(self, message: EncodedMessage, but: Collection[str] = ()) -> None: ...


class Chats:
    """This one has no chat. `channels` has a handler for each pub/sub channel that it needs."""

    channels: Mapping[str, Callable[[str], None]] = {}

    async def open(self, audience: "RaceAudience", race: Race, viewer: str | None) -> None:
        """Before each new viewer's snapshot. It refuses nobody."""

    def close(self, audience: Listeners) -> None:
        """The audience's room is dropped."""

    def follow(self, audience: "RaceAudience", race: Race) -> None:
        """The race's status or host may have changed, or a run may have ended."""

    def complete(
        self, audience: Listeners, snapshot: AnySnapshot, viewers: Collection[str | None]
    ) -> AnySnapshot:
        """The snapshot with as much of the chat as all of the viewers may read."""
        return snapshot

    def say(
        self,
        audience: Listeners,
        connection: Connection,
        text: str,
        answer: Callable[[Refusal | None], None],
    ) -> None:
        """Returns at once, and calls `answer` when the line has been stored or refused."""
        answer(Refusal.of("chat_off"))

    def refresh_name(self, player: str) -> None:
        """A moderator has changed how the player is shown."""

    def on_gap(self) -> None:
        """Messages on the channels may have been lost."""
