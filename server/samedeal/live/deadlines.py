"""Starts and ends races on time, even with nobody connected, and runs seat checks."""

from functools import partial

from samedeal.infra.keys import RaceKeys
from samedeal.infra.seats import SEAT_CHECK
from samedeal.infra.sweeper import Sweeper
from samedeal.live.eviction import check_seats
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace

# A race's open room has its own timer. Other nodes load the race only if that has not acted.
_DELAY_MS = 250


def deadline_sweeper(hub: Hub) -> Sweeper:
    return Sweeper(hub.store.timers, "deadlines", partial(_handle, hub), _DELAY_MS)


async def _handle(hub: Hub, item: str) -> None:
    keys = RaceKeys(item.removesuffix(SEAT_CHECK))
    try:
        # Reading a race appends whatever is due, which also moves or removes its deadline.
        # Credits for lag do not move it, so their few seconds are covered by the sweeper's retries.
        race = await hub.race(keys.id)
        if item.endswith(SEAT_CHECK):
            await check_seats(hub, keys, race)
    except NoSuchRace:
        await hub.store.database.call("ZREM", keys.shared("deadlines"), item)
