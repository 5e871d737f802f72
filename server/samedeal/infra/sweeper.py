"""Works through a set of pending items, such as deadlines, as each of them comes due."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from math import inf

import structlog

from samedeal.infra.background_tasks import BackgroundTasks
from samedeal.infra.keys import partition_key
from samedeal.infra.timers import Timers
from samedeal.race.versions import NeedsNewerVersion

_AGAIN_MS = 1000

log = structlog.get_logger()


class Sweeper:
    """For a sorted set in each partition, whose scores are the times that its items are due.

    An item is handled once a second until it leaves the set, so `handle` may fail. Every node
    sweeps: `delay_ms` lets the node that serves an item go first. `at_once` is for each partition.
    """

    def __init__(
        self,
        timers: Timers,
        name: str,
        handle: Callable[[str], Awaitable[None]],
        delay_ms: int = 0,
        at_once: int = 100,
    ) -> None:
        self._timers = timers
        self._name = name
        self._handle = handle
        self._delay_ms = delay_ms
        self._at_once = at_once
        self.tasks = BackgroundTasks()
        # The items that only a newer release can handle. They stay in Redis for it.
        self._skipped: defaultdict[int, set[str]] = defaultdict(set)

    async def run(self) -> None:
        async with aclosing(self.tasks):
            await self._timers.watch(self._name, self._sweep, self._delay_ms)

    async def _sweep(self, partition: int) -> float:
        skipped = self._skipped[partition]
        wanted = self._at_once + len(skipped)
        items = await self._read(partition_key(partition, self._name), wanted)
        if len(items) < wanted:
            skipped.intersection_update(items)
        now, next_at = self._timers.clock.now() - self._delay_ms, inf
        for item, due_at in items.items():
            if item in skipped:
                continue
            if due_at <= now:
                self.tasks.start(item, self._handle_or_skip, item, skipped)
            next_at = min(next_at, due_at if due_at > now else now + _AGAIN_MS)
        return next_at

    async def _read(self, key: str, count: int) -> dict[str, float]:
        """The first items, each with the time that it is due."""
        reply = await self._timers.database.call("ZRANGE", key, 0, count - 1, "WITHSCORES")
        return {item.decode(): float(at) for item, at in zip(reply[::2], reply[1::2], strict=True)}

    async def _handle_or_skip(self, item: str, skipped: set[str]) -> None:
        try:
            await self._handle(item)
        except NeedsNewerVersion as newer:
            skipped.add(item)
            log.info("left_for_newer_node", set=self._name, item=item, unknown=newer.unknown)


class SetSweeper(Sweeper):
    """For a plain set, all of whose items are due."""

    async def _read(self, key: str, count: int) -> dict[str, float]:
        return {item.decode(): 0 for item in await self._timers.database.call("SMEMBERS", key)}
