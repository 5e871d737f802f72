"""Where sockets, routes and bots get any race: from its room, or from the finished-race reader."""

import asyncio
import secrets
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from samedeal.infra import metrics
from samedeal.infra.event_log import Head
from samedeal.infra.keys import new_id
from samedeal.infra.pacer import Pacer
from samedeal.live.chat import Chats
from samedeal.live.connection import Connection, Link
from samedeal.live.finished import FinishedRace, FinishedRaceReader
from samedeal.live.logs import RACE, race_keys
from samedeal.live.race_room import RaceRoom
from samedeal.live.room import PendingBatch, Room
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Sync
from samedeal.protocol.views import RaceView
from samedeal.race.commands import Command
from samedeal.race.creation import Plan, open_race
from samedeal.race.secrecy import require_revealed
from samedeal.race.state import Race
from samedeal.race.transitions import begin
from samedeal.race.views import Context, race_view


class Hub:
    """Its methods raise `Refusal`: `not_found`, `unavailable`, or the race's own."""

    def __init__(self, store: Store, lobby_ms: int) -> None:
        self.store = store
        self.rooms: dict[str, RaceRoom] = {}
        # Those of other aggregates. A feature keeps them, and they get their news here.
        self.other_rooms: dict[str, Room[Any, Any]] = {}
        self.chats = Chats()
        self._lobby_ms = lobby_ms
        self._reader = FinishedRaceReader(store.logs, Pacer(store.database))

    async def create(
        self, plan: Plan, commands: Sequence[tuple[str, Command]] = (), race_id: str | None = None
    ) -> str:
        """Store a new race, with players' first commands in the same step, and return its id.

        If `race_id` is taken, that race stands, so a caller that names one may safely repeat.
        """
        keys, now = race_keys(race_id or new_id()), self.store.clock.now()
        opening = open_race(plan, secrets.token_hex(32), now, self._lobby_ms)
        batch = PendingBatch(RACE, begin(*opening), now)
        for player, command in commands:
            batch.decide(player, command)
        if await self.store.logs.append(keys, Head(), [*opening, *batch.events], None, batch.state):
            metrics.RACES.labels(plan.settings.game, batch.state.created.kind).inc()
        return keys.id

    async def race(self, race_id: str) -> Race:
        """The race as it is now, hidden cards and all. Clients get only `view`."""
        if finished := await self._find_finished(race_id):
            return finished.race
        return await self.room(race_id).ask(None, Sync())

    async def recent(self, race_id: str) -> Race:
        """With all that was stored by now. Unless its room is behind, no move waits for this."""
        if room := self.rooms.get(race_id):
            stored = await self.store.logs.stored_head(room.keys)
            if stored and room.head.length >= int(stored.partition(b":")[0]):
                return room.state
        race = await self.race(race_id)
        # The room's viewers may have been shown more since it answered.
        room = self.rooms.get(race_id)
        return room.state if room and room.head.length and room.state.seq > race.seq else race

    async def finished(self, race_id: str, too_early: Refusal) -> FinishedRace:
        """Raises `too_early` if the race has not finished."""
        if finished := await self._find_finished(race_id):
            return finished
        # The room ends a race whose time is up.
        if (await self.room(race_id).ask(None, Sync())).status != "finished":
            raise too_early
        if finished := await self._reader.find(race_keys(race_id)):
            return finished
        raise Refusal.of("race_unreadable", retry_after_ms=5000)

    async def revealed(self, race_id: str) -> FinishedRace:
        """A finished race whose deal anybody may see by now."""
        finished = await self.finished(race_id, Refusal.of("deal_secret"))
        require_revealed(finished.race, self.store.clock.now())
        return finished

    async def view(self, race_id: str, player: str | None, boards: bool = True) -> RaceView:
        """The boards are most of a view's cost, so a caller that shows none can leave them out."""
        if finished := await self._find_finished(race_id):
            race, context = finished.race, await self._context(finished)
        else:
            room = self.room(race_id)
            race, context = await room.ask(player, Sync()), room.audience.context()
        return race_view(race, player, replace(context, boards=boards))

    async def command(self, race_id: str, player: str | None, command: Command) -> Race:
        """The race after the command is stored. Without a player, it is the server's."""
        room = await self._open_room(race_id)
        return await room.ask(player, command)

    async def connect(
        self, race_id: str, player: str | None, link: Link, limited: bool = False
    ) -> Connection:
        """A connection whose snapshot has been sent. The caller closes it."""
        room = await self._open_room(race_id)
        return await room.connect(link, player, limited)

    def room(self, race_id: str) -> RaceRoom:
        """Use it before the next `await`: an idle room may be dropped."""
        room = self.rooms.get(race_id)
        if room is None:
            room = self.rooms[race_id] = RaceRoom(race_keys(race_id), self.store, self.chats)
        return room

    async def aclose(self) -> None:
        """Reports that this node's viewers have gone, or they would count twice elsewhere."""
        rooms = tuple(self.rooms.values())
        for room in rooms:
            if room.presence_changed:
                room.refresh()
        for room in rooms:
            await room.aclose()

    async def _open_room(self, race_id: str) -> RaceRoom:
        """A finished race's room starts from the reader's copy, and folds nothing."""
        if race_id not in self.rooms and (finished := await self._find_finished(race_id)):
            self.room(race_id).start_from(finished.race, finished.head)
        return self.room(race_id)

    async def _find_finished(self, race_id: str) -> FinishedRace | None:
        """A race that is going on in a room here costs no extra read."""
        room = self.rooms.get(race_id)
        if room and room.head.length and room.state.status != "finished":
            return None
        return await self._reader.find(race_keys(race_id))

    async def _context(self, finished: FinishedRace) -> Context:
        """Names, spectators and the rematch can still change, so they are read every time."""
        names, tail = await asyncio.gather(
            self.store.players.names(finished.race.named),
            self.store.logs.catch_up(race_keys(finished.id), finished.head),
        )
        room = self.rooms.get(finished.id)
        watching = tail.watching_elsewhere + (room.audience.spectators if room else 0)
        return Context(finished.id, names, self.store.clock.now(), watching, tail.successor)
