"""A race's room, which also knows what the log does not hold: names, presence, outages, chat."""

from asyncio import Future
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from samedeal.infra.keys import RaceKeys
from samedeal.live.audience import RaceAudience
from samedeal.live.chat import Chats
from samedeal.live.connection import Connection
from samedeal.live.host_presence import HostPresence
from samedeal.live.names import imposed_changes
from samedeal.live.presence import Attendance, RacePresence
from samedeal.live.room import PendingBatch, Room
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Sync
from samedeal.race.commands import Extend, StandIn
from samedeal.race.events import Event, Finished, Joined, Left, Readied
from samedeal.race.state import Race


class RaceRoom(Room[Race, Event]):
    audience: RaceAudience
    keys: RaceKeys
    _prepared_for = frozenset((Joined, Left, Readied, Finished))

    def __init__(self, keys: RaceKeys, store: Store, chats: Chats) -> None:
        super().__init__(keys, store.logs, RaceAudience(keys.id, store.clock.now, chats))
        self._chats = chats
        self._store = store
        self._presence = RacePresence()
        self._host = HostPresence()
        self._names_stale = False

    @property
    def presence_changed(self) -> bool:
        """Whether Redis or the viewers have yet to hear who is here now."""
        presence = self._presence
        return presence.reported != self._attendance or self.audience.away != presence.away(
            self._race
        )

    def forget_presence(self) -> None:
        """Redis may have lost it, so the next read reports it again."""
        self._presence.reported = None

    def check_host(self) -> None:
        """Act on where the host is. A failure needs no handling, as the next check tries again."""
        if self.connections and self.head.length and (command := self._for_host(self.state)):
            self.ask(None, command).add_done_callback(Future.exception)

    def refresh_names(self) -> None:
        self._names_stale = True
        self.refresh()

    def close(self) -> None:
        super().close()
        self._chats.close(self.audience)

    def _for_host(self, race: Race) -> StandIn | Extend | None:
        return self._host.command(race, self._presence.present(race), self.clock.now())

    @property
    def _race(self) -> Race | None:
        return self.state if self.head.length else None

    @property
    def _attendance(self) -> Attendance:
        return self._presence.attendance(self._race, self.audience.spectators)

    def _count(self, connection: Connection, change: int) -> None:
        super()._count(connection, change)
        self._presence.count(connection, change)

    def _say(self, connection: Connection, text: str) -> None:
        self._chats.say(self.audience, connection, text, partial(self._said, connection, text))

    async def _prepare_to_connect(self, player: str | None) -> None:
        await self._chats.open(self.audience, self._race or await self.ask(None, Sync()), player)

    async def _catch_up(self) -> None:
        presence, now, attendance = self._presence, self.clock.now(), self._attendance
        if presence.must_report(attendance, now):
            # A read that fails may have stored the report all the same.
            self.forget_presence()
            tail = await self._logs.catch_up(self.keys, self.head, *attendance)
            presence.note_reported(attendance, now)
        else:
            tail = await self._logs.catch_up(self.keys, self.head)
        await self._follow(tail)
        if self._names_stale:
            await self._read_names_again()
        presence.elsewhere = tail.players_elsewhere
        self.audience.set_watching(tail.watching_elsewhere)
        self.audience.set_rematch(tail.successor)
        self.audience.set_away(presence.away(self.state), self.state)
        self.audience.set_round_trips(presence.round_trips(self.state), self.state)

    async def _read_names_again(self) -> None:
        self._names_stale = False
        try:
            await self._prepare_to_show(self.state, ())
        except Refusal:
            self._names_stale = True
            raise

    async def _prepare(self, batch: PendingBatch[Race, Event]) -> None:
        finishing = batch.events and batch.state.status == "finished"
        if finishing and (last := await self._store.outages.before_finish(self.keys, batch.state)):
            batch.decide_before_last_event(last)
        if Left in map(type, batch.events) and (command := self._for_host(batch.state)):
            with suppress(Refusal):
                batch.decide(None, command)
        await self._prepare_to_show(self.state, batch.events)

    async def _prepare_to_show(self, state: Race, events: Sequence[Event]) -> None:
        """A name may change at any time, so names are read again before they are shown."""
        joining = (event.player for event in events if isinstance(event, Joined))
        names = await self._store.players.names({*state.named, *joining})
        imposed = await imposed_changes(self._store.database, self.audience.names, names)
        self.audience.set_names(names, state, imposed)
