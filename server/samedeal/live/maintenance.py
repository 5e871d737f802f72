"""A node's background work for live races: news, deadlines, heartbeats, and care of its rooms."""

import asyncio
from contextlib import suppress
from itertools import count
from time import monotonic

from samedeal.infra import metrics
from samedeal.infra.event_log import PRESENCE_LEASE_MS
from samedeal.infra.keys import PARTITIONS, news_channel
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.subscriber import Subscriber
from samedeal.infra.timers import wake_channel
from samedeal.live.deadlines import deadline_sweeper
from samedeal.live.eviction import check_rooms
from samedeal.live.hub import Hub
from samedeal.live.names import NAME_NEWS

# Nothing shows that a race's last message was lost, so each open race is read this often.
_REREAD_EVERY_S = 10
_DROP_AFTER_S = 5
# An idle room stays until it has told Redis that its sockets are gone, or until that lapses.
_DROP_UNREPORTED_AFTER_S = PRESENCE_LEASE_MS // 1000
_ROOMS_BEFORE_YIELDING = 32


class Maintenance:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._store = hub.store
        self._idle_s: dict[str, int] = {}

    async def run(self) -> None:
        store = self._store
        handlers = {news_channel(each, store.node): self._on_news for each in PARTITIONS}
        handlers |= {wake_channel(each): store.timers.on_wake_up for each in PARTITIONS}
        handlers |= {NAME_NEWS: self._on_name_news, **self._hub.chats.channels}
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(Subscriber(store.database.topology, handlers, self._on_gap).run())
            tasks.create_task(deadline_sweeper(self._hub).run())
            tasks.create_task(store.outages.run())
            tasks.create_task(store.timers.scan())
            tasks.create_task(self._tick_forever())

    def _on_news(self, message: str) -> None:
        """The message is the id of a log that has grown."""
        for rooms in (self._hub.rooms, self._hub.other_rooms):
            if room := rooms.get(message):
                room.refresh()

    def _on_name_news(self, message: str) -> None:
        """The message is the id of a player or of a tournament."""
        self._hub.chats.refresh_name(message)
        for room in self._hub.rooms.values():
            if message in room.audience.names:
                room.refresh_names()
        for other in self._hub.other_rooms.values():
            if other.connections:
                other.refresh()

    def _on_gap(self) -> None:
        self._store.timers.wake_all()
        self._hub.chats.on_gap()
        for room in self._hub.rooms.values():
            if room.connections:
                room.forget_presence()
                room.refresh_names()
        for other in self._hub.other_rooms.values():
            if other.connections:
                other.refresh()

    async def _tick_forever(self) -> None:
        for second in count():
            wake_at = monotonic() + 1
            await asyncio.sleep(1)
            metrics.LOOP_LAG.observe(max(monotonic() - wake_at, 0))
            reread = await self.visit_rooms(second)
            with suppress(Unavailable):
                await check_rooms(self._hub, reread)
                if self._store.clock.outdated:
                    await self._store.clock.synchronize()

    async def visit_rooms(self, second: int) -> list[str]:
        """Drop idle rooms and refresh outdated ones. Returns those whose turn it was to be read."""
        reread, idle_s = [], {}
        for place, (race_id, room) in enumerate(tuple(self._hub.rooms.items()), 1):
            if room.head.length:
                self._store.outages.keep_monitoring(room.keys, room.state)
                room.check_host()
            if not (room.connections or room.busy):
                idle_s[race_id] = self._idle_s.get(race_id, 0) + 1
                limit_s = _DROP_UNREPORTED_AFTER_S if room.presence_changed else _DROP_AFTER_S
                if idle_s[race_id] > limit_s or not room.head.length:
                    self._hub.rooms.pop(race_id).close()
                elif room.presence_changed:
                    room.refresh()
            elif (hash(race_id) + second) % _REREAD_EVERY_S == 0:
                reread.append(race_id)
                room.refresh()
            elif room.stale or room.presence_changed:
                room.refresh()
            if place % _ROOMS_BEFORE_YIELDING == 0:
                await asyncio.sleep(0)
        self._idle_s = idle_s
        metrics.ROOMS.set(len(self._hub.rooms))
        return reread
