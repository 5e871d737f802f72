"""Finds a player's unfinished races, so that a ban or an erasure reaches them all."""

import asyncio

from samedeal.infra.keys import PARTITIONS, RaceKeys, partition_key
from samedeal.infra.redis.database import Database
from samedeal.infra.timers import wake_up

# A seat check is an item among the deadlines: a race's id with this after it.
SEAT_CHECK = ":seats"


def seat_entry(player: str, race_id: str) -> str:
    """A member of a partition's `seated`, which sorts by player."""
    return f"{player}:{race_id}"


async def request_seat_checks(database: Database, player: str) -> None:
    """Have a node look for barred players in each unfinished race that this one sits in."""
    prefix = seat_entry(player, "")
    bounds = (f"[{prefix}", f"({prefix}~", "BYLEX")
    pages = await asyncio.gather(
        *(database.call("ZRANGE", partition_key(each, "seated"), *bounds) for each in PARTITIONS)
    )
    for page in pages:
        for entry in page:
            await schedule_seat_check(database, RaceKeys(entry.decode().removeprefix(prefix)), 0)


async def schedule_seat_check(database: Database, keys: RaceKeys, at: int) -> None:
    await database.call("ZADD", keys.shared("deadlines"), at, keys.id + SEAT_CHECK)
    await database.call(*wake_up(keys.partition, "deadlines", at))
