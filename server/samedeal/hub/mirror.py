"""This node's copy of one race, and its viewers: both change only by what the log holds."""

from collections.abc import Iterable
from functools import reduce

from samedeal.hub.audience import Audience
from samedeal.hub.draft import SHOW_NAMES, Change
from samedeal.protocol.to_client import Rematch, Renamed, Watching
from samedeal.race.events import Event, Joined
from samedeal.race.evolving import evolve, fold
from samedeal.race.news import report
from samedeal.race.state import Race
from samedeal.race.views import Context
from samedeal.store.entries import Head, decode
from samedeal.store.keys import RaceKeys
from samedeal.store.logs import PRESENCE_LEASE_MS, Presence, Tail, decoded_pages
from samedeal.store.store import Store

# Further behind than this, viewers get a snapshot and not each event.
_LONGEST_REPORT = 500


class Mirror:
    race: Race

    def __init__(self, keys: RaceKeys, store: Store) -> None:
        self.keys = keys
        self.head = Head()
        self.audience = Audience()
        self.connections = 0
        self._store = store
        self._names: dict[str, str] = {}
        self._rematch: str | None = None
        self._watching = 0
        self._presence: Presence = "gone"
        self._presence_at = 0

    @property
    def presence_changed(self) -> bool:
        """Whether Redis has yet to hear of this node's viewers as they are now."""
        return self._presence != self._present()

    def context(self) -> Context:
        now = self._store.clock.now()
        return Context(self.keys.id, self._names, now, self._watching, self._rematch)

    def forget_presence(self) -> None:
        """Redis may have lost it, so say it again with the next read."""
        self._presence_at = 0

    async def catch_up(self) -> None:
        now, present = self._store.clock.now(), self._present()
        lapsing = present != "gone" and now - self._presence_at > PRESENCE_LEASE_MS / 2
        renew = lapsing or present != self._presence
        tail = await self._store.logs.catch_up(self.keys, self.head, present if renew else None)
        if renew:
            self._presence, self._presence_at = present, now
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

    def _present(self) -> Presence:
        return self.audience.spectators if self.connections else "gone"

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
