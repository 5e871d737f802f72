"""Schedules garbage collection, which pauses every race while it runs.

Young objects are collected often, so that there are never many. A full collection reads the whole
heap, so it is rare. That is enough because closed sockets and rooms leave no reference cycles.
"""

import asyncio
import gc
from typing import NoReturn

_YOUNG_OBJECTS = 10_000
_YOUNG_EVERY_S = 0.5
_FULL_EVERY_S = 600


def configure_collector() -> None:
    """Excludes all that is loaded by now from collection, since it lives as long as the process."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, 0, int(_FULL_EVERY_S / _YOUNG_EVERY_S))


class GarbageCollector:
    async def run(self) -> NoReturn:
        """Python collects only when the heap grows, so it misses objects that replace others."""
        while True:
            await asyncio.sleep(_YOUNG_EVERY_S)
            gc.collect(generation=1)
