"""A cache for values that are costly to build and that a crowd may ask for at once."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

from samedeal.infra.pacer import Pacer

V = TypeVar("V")


class VersionedCache(Generic[V]):
    """Keeps one version of each key's value, and drops the least recently used.

    Nothing is ever invalidated. Each caller says which version is current, so a change that any
    process has made shows at once.
    """

    def __init__(self, capacity: int, size_of: Callable[[V], int], pacer: Pacer) -> None:
        self._stored = LRUCache[str, tuple[Hashable, V]](capacity, lambda each: size_of(each[1]))
        self._building: dict[tuple[str, Hashable], asyncio.Task[V]] = {}
        self._pacer = pacer

    async def get(self, key: str, version: Hashable, build: Callable[[], Awaitable[V]]) -> V:
        """Callers share one build, which goes on if they are cancelled. An error is not kept."""
        if (stored := self._stored.get(key)) and stored[0] == version:
            return stored[1]
        self._stored.pop(key, None)
        task = self._building.get((key, version))
        if task is None:
            task = asyncio.create_task(self._build(key, version, build))
            self._building[key, version] = task
            # Asyncio logs an error that nobody retrieves, as when every caller has gone.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.wait([task])
        value = task.result()
        # Hundreds of callers that all went on at once would stall the loop.
        await self._pacer.wait()
        return value

    async def _build(self, key: str, version: Hashable, build: Callable[[], Awaitable[V]]) -> V:
        try:
            entry = (version, await build())
        finally:
            del self._building[key, version]
        if self._stored.getsizeof(entry) <= self._stored.maxsize:
            self._stored[key] = entry
        return entry[1]
