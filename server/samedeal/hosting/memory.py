"""Schedules garbage collection, which pauses every race while it runs.

Young objects are collected often, so that there are never many. A full collection reads the whole
heap, so it waits until many sockets have closed: their reference cycles are most of the garbage.
"""

import asyncio
import gc
from typing import NoReturn

from samedeal.live.hub import Hub
from samedeal.web.transport import SocketLink

_CROWD = 100
_MANY_CLOSED = 500
_YOUNG_OBJECTS = 10_000
_YOUNG_COLLECTIONS_A_SECOND = 10
# For cycles of any other kind, Python may make a full collection every ten minutes.
_YOUNG_COLLECTIONS_A_FULL = 600 * _YOUNG_COLLECTIONS_A_SECOND


def configure_collector() -> None:
    """Excludes all that is loaded by now from collection, since it lives as long as the process."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, 0, _YOUNG_COLLECTIONS_A_FULL)


class GarbageCollector:
    def __init__(self, hub: Hub) -> None:
        self._rooms = hub.rooms

    async def run(self) -> NoReturn:
        """Python collects only when the heap grows, so it misses objects that replace others."""
        peak = closed_before = 0
        while True:
            for _ in range(_YOUNG_COLLECTIONS_A_SECOND):
                await asyncio.sleep(1 / _YOUNG_COLLECTIONS_A_SECOND)
                gc.collect(generation=1)
            load = len(self._rooms) + sum(room.connections for room in self._rooms.values())
            peak = max(peak, load)
            crowd_has_left = peak >= _CROWD and load <= peak // 10
            if crowd_has_left or SocketLink.closed - closed_before >= max(_MANY_CLOSED, load):
                gc.collect()
                peak, closed_before = load, SocketLink.closed
