"""What a node does unasked: hear news, meet deadlines, check its copies, and drop idle ones."""

import asyncio
from itertools import count
from time import monotonic
from typing import NoReturn

import structlog

from samedeal.infra import metrics
from samedeal.infra.event_log import PRESENCE_LEASE_MS
from samedeal.infra.keys import PARTITIONS, RaceKeys
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.subscriber import Listener
from samedeal.infra.seats import SEAT_CHECK
from samedeal.live.deadlines import SWEEP_EVERY_S
from samedeal.live.eviction import check_rooms, check_seats
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.errors import Refusal

# A lost last message leaves no gap to notice, so each race is read once in this many ticks.
_CHECK_EVERY = 10
_IDLE_TICKS = 5
# An idle room first tells Redis that its sockets have gone, unless that lapses by itself.
_UNREPORTED_TICKS = PRESENCE_LEASE_MS // 1000
_A_LOOP_TURN = 32

log = structlog.get_logger()


class Upkeep:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._store = hub.store
        self._idle: dict[str, int] = {}
        self._settling: dict[str, asyncio.Task[None]] = {}
        self._redis_up = True

    async def run(self) -> None:
        listener = Listener(self._store.database.topology, self._store.node, self._news, self._gap)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(listener.run())
            tasks.create_task(self._sweep_forever(tasks))
            tasks.create_task(self._tend_forever())

    def _news(self, race_id: str) -> None:
        if room := self._hub.rooms.get(race_id):
            room.refresh()

    def _gap(self) -> None:
        for room in self._hub.rooms.values():
            if room.connections:
                room.forget_presence()
                room.refresh()

    async def _sweep_forever(self, tasks: asyncio.TaskGroup) -> NoReturn:
        while True:
            sweeps = (self._sweep(partition, tasks) for partition in PARTITIONS)
            self._note(next(filter(None, await asyncio.gather(*sweeps)), None))
            slept_at = monotonic()
            await asyncio.sleep(SWEEP_EVERY_S)
            metrics.LOOP_LAG.observe(max(monotonic() - slept_at - SWEEP_EVERY_S, 0))

    async def _sweep(self, partition: int, tasks: asyncio.TaskGroup) -> Unavailable | None:
        try:
            for due in await self._store.deadlines.overdue(partition):
                if due not in self._settling:
                    self._settling[due] = tasks.create_task(self._settle(due))
        except Unavailable as trouble:
            return trouble
        return None

    async def _settle(self, due: str) -> None:
        try:
            if due.endswith(SEAT_CHECK):
                await check_seats(self._hub, due.removesuffix(SEAT_CHECK))
            else:
                await self._meet_deadline(due)
        except Refusal:
            pass  # Its deadline still stands, so the next sweep tries again.
        finally:
            del self._settling[due]

    async def _meet_deadline(self, race_id: str) -> None:
        try:
            await self._hub.race(race_id)
        except NoSuchRace:
            await self._store.deadlines.forget(RaceKeys(race_id))

    def _note(self, trouble: Unavailable | None) -> None:
        if trouble and self._redis_up:
            log.warning("redis_lost", cause=trouble.cause)
        elif not (trouble or self._redis_up):
            log.info("redis_back")
        self._redis_up = trouble is None
        metrics.REDIS_UP.set(self._redis_up)

    async def _tend_forever(self) -> None:
        for tick in count():
            await asyncio.sleep(1)
            checked = await self._tend_rooms(tick)
            try:
                await self._store.clock.synchronize()
                await check_rooms(self._hub, checked)
            except Unavailable:
                continue

    async def _tend_rooms(self, tick: int) -> list[str]:
        """Returns the races whose turn it was to be checked."""
        checked, idle = [], {}
        for place, (race_id, room) in enumerate(tuple(self._hub.rooms.items()), 1):
            if not (room.connections or room.busy):
                idle[race_id] = self._idle.get(race_id, 0) + 1
                patience = _UNREPORTED_TICKS if room.presence_changed else _IDLE_TICKS
                if idle[race_id] > patience or not room.head.length:
                    self._hub.rooms.pop(race_id).close()
                elif room.presence_changed:
                    room.refresh()
            elif (hash(race_id) + tick) % _CHECK_EVERY == 0:
                checked.append(race_id)
                room.refresh()
            elif room.stale or room.presence_changed:
                room.refresh()
            if place % _A_LOOP_TURN == 0:
                await asyncio.sleep(0)
        self._idle = idle
        metrics.ROOMS.set(len(self._hub.rooms))
        return checked
