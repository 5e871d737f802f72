"""This node's copy of one race, and its viewers: both change only by what the log holds."""

from collections.abc import Iterable
from functools import reduce

from samedeal.infra.keys import RaceKeys
from samedeal.live.audience import Audience
from samedeal.live.batch import SHOW_NAMES, Change
from samedeal.live.entries import Head, decode
from samedeal.live.logs import Tail, decoded_pages
from samedeal.live.presence import Attendance, RacePresence
from samedeal.live.store import Store
from samedeal.protocol.to_client import Away, Rematch, Renamed, Watching
from samedeal.race.events import Event, Joined
from samedeal.race.evolving import evolve, fold
from samedeal.race.news import report
from samedeal.race.state import Race
from samedeal.race.views import Context

# Further behind than this, viewers get a snapshot and not each event.
_LONGEST_REPORT = 500


class RaceReplica:
    race: Race

    def __init__(self, keys: RaceKeys, store: Store) -> None:
        self.keys = keys
        self.head = Head()
        self.audience = Audience()
        self.presence = RacePresence()
        self._store = store
        self._names: dict[str, str] = {}
        self._rematch: str | None = None
        self._watching = 0
        self._away: set[str] = set()

    @property
    def connections(self) -> int:
        return self.presence.connections

    @property
    def presence_changed(self) -> bool:
        """Whether Redis or the viewers have yet to hear who is here now."""
        presence = self.presence
        return presence.reported != self._attendance() or self._away != presence.away(self._lobby)

    def context(self) -> Context:
        now = self._store.clock.now()
        return Context(self.keys.id, self._names, now, self._watching, self._rematch, self._away)

    async def catch_up(self) -> None:
        now, attendance = self._store.clock.now(), self._attendance()
        if self.presence.must_report(attendance, now):
            tail = await self._store.logs.catch_up(self.keys, self.head, *attendance)
            self.presence.note_reported(attendance, now)
        else:
            tail = await self._store.logs.catch_up(self.keys, self.head)
        if tail.from_start or len(tail.entries) > _LONGEST_REPORT:
            await self._reload(tail)
        else:
            events = [decode(entry) for entry in tail.entries]
            if not SHOW_NAMES.isdisjoint(map(type, events)):
                await self.load_names(events)
            for event in events:
                self.show(Change(self.race, event, evolve(self.race, event)))
        self.head = tail.head
        self._show_extras(tail)

    async def load_names(self, coming: Iterable[Event]) -> None:
        """Of those who are seated, and of those who join in the `coming` events."""
        joined = (event.player for event in coming if isinstance(event, Joined))
        known = self._names
        self._names = await self._store.players.names({*self.race.seat_of, *joined})
        for player in self.race.seat_of:
            if known[player] != self._names[player]:
                renamed = Renamed(player, self._names[player])
                self.audience.announce(renamed, self.race, self.context())

    def show(self, change: Change) -> None:
        self.race = change.after
        if self.audience:
            context = self.context()
            news = report(change.before, change.event, change.after, context)
            self.audience.publish(news, change.after, context)
        if self._away:
            # Who has just joined is left to the next read, since their page is still loading.
            self._show_away(self._away & self.presence.away(self._lobby))

    @property
    def _lobby(self) -> Race | None:
        return self.race if self.head.length and self.race.status == "waiting" else None

    def _attendance(self) -> Attendance:
        return self.presence.attendance(self._lobby, self.audience.spectators)

    async def _reload(self, tail: Tail) -> None:
        if tail.from_start:
            race, entries = fold(map(decode, tail.entries[:2])), tail.entries[2:]
        else:
            race, entries = self.race, tail.entries
        async for events in decoded_pages(entries):
            race = reduce(evolve, events, race)
        self._names = await self._store.players.names(race.seat_of)
        self.race = race
        for viewer in self.audience:
            self.audience.welcome(viewer, race, self.context())

    def _show_extras(self, tail: Tail) -> None:
        """The little that is told besides the log."""
        watching = self.audience.spectators + tail.watching_elsewhere
        if watching != self._watching:
            self._watching = watching
            self.audience.announce(Watching(watching), self.race, self.context())
        if tail.rematch and tail.rematch != self._rematch:
            self._rematch = tail.rematch
            self.audience.announce(Rematch(tail.rematch), self.race, self.context())
        self.presence.elsewhere = tail.players_elsewhere
        self._show_away(self.presence.away(self._lobby))

    def _show_away(self, away: set[str]) -> None:
        if away != self._away:
            self._away = away
            seats = sorted(self.race.seat_of[player] for player in away)
            self.audience.announce(Away(seats), self.race, self.context())
