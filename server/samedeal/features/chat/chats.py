"""The chats that have viewers on this node."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import aclosing
from functools import partial
from itertools import count
from typing import NoReturn

import structlog
from msgspec.structs import replace

from samedeal.features.chat.races import RaceVenue
from samedeal.features.chat.room import ChatRoom
from samedeal.features.chat.rules import require_readable
from samedeal.features.chat.storage import REWRITTEN, chat_channel
from samedeal.features.chat.venue import Venue
from samedeal.infra.background_tasks import BackgroundTasks
from samedeal.infra.keys import PARTITIONS
from samedeal.infra.redis.database import ScriptError
from samedeal.infra.semaphores import Semaphores
from samedeal.live.audience import RaceAudience
from samedeal.live.chat import AnySnapshot, Chats, Listeners
from samedeal.live.connection import Connection
from samedeal.live.hub import Hub
from samedeal.protocol.chat import ChatRules
from samedeal.protocol.errors import Refusal
from samedeal.race.state import Race
from samedeal.web.config import Config

# A socket gets its race without the chat after this long, and the chat once it can be read.
_SNAPSHOT_WAITS_S = 3
_GIVE_UP_S = 5
_OFF_ON_THIS_SITE = ChatRules("off", "site")

log = structlog.get_logger()


class OpenChats(Chats):
    """The tournaments' feature provides `tournament_venue`, which takes a tournament's id."""

    tournament_venue: Callable[[str], Venue]

    def __init__(self, hub: Hub, config: Config) -> None:
        self.channels = {chat_channel(each): self._on_news for each in PARTITIONS}
        self._hub = hub
        self._config = config
        self._rooms: dict[str, ChatRoom] = {}
        self._room_of: dict[Listeners, ChatRoom] = {}
        self._writing = Semaphores(1)
        self._tasks, self._task_numbers = BackgroundTasks(), count()
        hub.chats = self

    def venue_of(self, race_id: str, race: Race) -> Venue:
        if assignment := race.created.assignment:
            return self.tournament_venue(assignment.tournament)
        return RaceVenue(self._hub, race_id, race)

    async def open(self, audience: RaceAudience, race: Race, viewer: str | None) -> None:
        await self.enter(self.venue_of(audience.race_id, race), audience, viewer, audience.race_id)

    async def enter(
        self, venue: Venue, audience: Listeners, viewer: str | None, race_id: str | None = None
    ) -> None:
        """Before each new viewer's snapshot. It refuses nobody."""
        if not self._config.chat:
            return
        if venue.id not in self._rooms:
            self._rooms[venue.id] = ChatRoom(self._hub.store, venue)
        room = self._room_of[audience] = self._rooms[venue.id]
        if audience not in room.audience.audiences:
            room.audience.audiences.add(audience)
            room.note_change()
        room.expect(race_id, viewer)
        await self._catch_up(room, _SNAPSHOT_WAITS_S)

    def close(self, audience: Listeners) -> None:
        if room := self._room_of.pop(audience, None):
            room.audience.audiences.remove(audience)
            if not room.audience.audiences:
                del self._rooms[room.stored.id]

    def follow(self, audience: RaceAudience, race: Race) -> None:
        if room := self._room_of.get(audience):
            room.follow(audience.race_id, race)

    def complete(
        self, audience: Listeners, snapshot: AnySnapshot, viewers: Collection[str | None]
    ) -> AnySnapshot:
        if room := self._room_of.get(audience):
            return room.audience.complete(snapshot, viewers)
        return replace(snapshot, chat_rules=_OFF_ON_THIS_SITE)

    def say(
        self,
        audience: Listeners,
        connection: Connection,
        text: str,
        answer: Callable[[Refusal | None], None],
    ) -> None:
        async def write() -> None:
            refusal: Refusal | None = Refusal.of("chat_unavailable", retry_after_ms=1000)
            try:
                await self._write(self._room_of.get(audience), connection.player, text)
                refusal = None
            except Refusal as raised:
                # Any other reason is a failure to read or store.
                if raised.reason.startswith("chat_"):
                    refusal = raised
            except TimeoutError:
                pass
            finally:
                answer(refusal)

        self._start(write)

    def refresh_name(self, player: str) -> None:
        for room in self._rooms.values():
            if room.has_silenced(player):
                self._refresh(room)

    def on_gap(self) -> None:
        for room in self._rooms.values():
            room.note_rewrite()
            self._refresh(room)

    async def show_change(self, chat_id: str) -> None:
        """So that this node's viewers have a change by the time that its request is answered."""
        if room := self._rooms.get(chat_id):
            room.note_change()
            await self._catch_up(room)

    async def run(self) -> NoReturn:
        async with aclosing(self._tasks):
            while True:
                await asyncio.sleep(1)
                for room in self._rooms.values():
                    room.check_time()
                    if room.stale or (room.audience.holding and not room.venue.heard):
                        self._refresh(room)

    async def _write(self, room: ChatRoom | None, player: str | None, text: str) -> None:
        if room is None:
            raise Refusal.of("chat_off")
        if player is None:
            raise Refusal.of("chat_needs_token")
        # One at a time for each player, so that their lines and refusals keep their order.
        async with asyncio.timeout(_GIVE_UP_S) as patience, self._writing[player]:
            require_readable(text)
            await room.write(player, text, self._config.rate_limits)
            patience.reschedule(None)
            await self._catch_up(room)

    def _on_news(self, message: str) -> None:
        chat_id, _, node = message.partition(" ")
        if node != self._hub.store.node and (room := self._rooms.get(chat_id)):
            if node == REWRITTEN:
                room.note_rewrite()
            self._refresh(room)

    def _refresh(self, room: ChatRoom) -> None:
        room.note_change()
        self._start(partial(self._catch_up, room))

    async def _catch_up(self, room: ChatRoom, patience_s: float = _GIVE_UP_S) -> None:
        """After a failure the room is still stale, so it is read again within a second."""
        try:
            async with asyncio.timeout(patience_s):
                await room.catch_up()
        except (Refusal, TimeoutError):
            pass
        except ScriptError:
            log.exception("script_failed", chat=room.stored.id)

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        self._tasks.start(f"chat:{next(self._task_numbers)}", work)
