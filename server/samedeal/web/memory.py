"""When the garbage collector runs: seldom while the process is busy, and once a crowd has left."""

import asyncio
import gc
from typing import NoReturn

from samedeal.hub.hub import Hub

_CROWD = 100


def settle_collector() -> None:
    """What is loaded by now lives for ever, so the collector need not look at it again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 5, 3)


async def collect_after_crowds(hub: Hub) -> NoReturn:
    """A closed socket is a cycle, and an idle process allocates too little to set off a search."""
    peak = 0
    while True:
        await asyncio.sleep(1)
        load = len(hub.rooms) + sum(room.mirror.connections for room in hub.rooms.values())
        peak = max(peak, load)
        if peak >= _CROWD and load <= peak // 10:
            gc.collect()
            peak = load
