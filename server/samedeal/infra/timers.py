"""Wakes background work when something in Redis is due, and lets it sleep until then.

Pending work is in named sets, one of each name in each partition. Whoever adds to a set publishes
a wake-up in the same step. A slow scan finds what came without one, as from an older release.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import cycle, islice
from math import inf
from typing import NoReturn, TypeAlias

import structlog

from samedeal.infra import metrics
from samedeal.infra.clock import Clock
from samedeal.infra.keys import PARTITIONS, partition_key
from samedeal.infra.redis.database import Database, Unavailable

# Does what is due in a partition. Returns when to call it again, which is `inf` if nothing waits.
Check: TypeAlias = Callable[[int], Awaitable[float]]

# Most of an idle node's commands are this scan, which covers all partitions in thirteen seconds.
_SCAN_EVERY_S = 1
_SCANNED_AT_ONCE = 5
_RETRY_MS = 500

log = structlog.get_logger()


def wake_channel(partition: int) -> str:
    return partition_key(partition, "wake")


def wake_up(partition: int, name: str, at: int) -> tuple[str, str, str]:
    """The command that tells every node when to check one of a partition's sets."""
    return "SPUBLISH", wake_channel(partition), f"{partition} {name} {at}"


class _Timer:
    """Goes off once, at the earliest time that it was set to."""

    def __init__(self) -> None:
        self._at = inf
        self._moved = asyncio.Event()

    def set(self, at: float) -> None:
        if at < self._at:
            self._at = at
            self._moved.set()

    async def wait(self, clock: Clock, delay_ms: int) -> None:
        while (left_ms := self._at + delay_ms - clock.now()) > 0:
            self._moved.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(None if left_ms == inf else left_ms / 1000):
                    await self._moved.wait()
        self._at = inf


class Timers:
    def __init__(self, database: Database, clock: Clock) -> None:
        self.database = database
        self.clock = clock
        self._timers: dict[str, list[_Timer]] = {}
        # Sets that always announce their work, and hold it for so long that the scan would never
        # find a partition empty.
        self.not_scanned: set[str] = set()

    async def watch(self, name: str, check: Check, delay_ms: int = 0) -> None:
        """Check each partition's set now, and then `delay_ms` after each time that it is due."""
        timers = self._timers[name] = [_Timer() for _ in PARTITIONS]

        async def watch_partition(partition: int, timer: _Timer) -> NoReturn:
            while True:
                try:
                    timer.set(await check(partition))
                except Unavailable:
                    timer.set(self.clock.now() + _RETRY_MS)
                await timer.wait(self.clock, delay_ms)

        # A task for each partition, so that a primary which is down delays no other.
        async with asyncio.TaskGroup() as tasks:
            for partition, timer in enumerate(timers):
                tasks.create_task(watch_partition(partition, timer))

    def wake(self, partition: int, name: str, at: int) -> None:
        """On this node only. A set that it does not watch is ignored."""
        if timers := self._timers.get(name):
            timers[partition].set(at)

    def on_wake_up(self, message: str) -> None:
        partition, name, at, *_ = message.split()
        self.wake(int(partition), name, int(at))

    def wake_all(self) -> None:
        """For when wake-ups may have been lost."""
        for partition in PARTITIONS:
            self._wake_partition(partition, self._timers)

    async def scan(self) -> NoReturn:
        """Look for unannounced work. This is also how a node notices that Redis is down."""
        rotation = cycle(PARTITIONS)
        failed: dict[int, Unavailable] = {}
        while True:
            await asyncio.sleep(_SCAN_EVERY_S)
            partitions = [*{*failed, *islice(rotation, _SCANNED_AT_ONCE)}]
            errors = await asyncio.gather(*map(self._scan_partition, partitions))
            was_up = not failed
            failed = {each: error for each, error in zip(partitions, errors, strict=True) if error}
            if failed and was_up:
                log.warning("redis_lost", cause=next(iter(failed.values())).cause)
            elif not (failed or was_up):
                log.info("redis_back")
            metrics.REDIS_UP.set(not failed)

    async def _scan_partition(self, partition: int) -> Unavailable | None:
        names = self._timers.keys() - self.not_scanned
        keys = [partition_key(partition, name) for name in names]
        try:
            if await self.database.call("EXISTS", *keys):
                self._wake_partition(partition, names)
        except Unavailable as error:
            return error
        return None

    def _wake_partition(self, partition: int, names: Iterable[str]) -> None:
        for name in names:
            self.wake(partition, name, 0)
