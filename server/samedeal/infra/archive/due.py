"""The queue of logs that have ended and are still in Redis, by when each ended.

It holds that time and not the time to move, so a new `--archive-after` applies to all of them.
"""

import asyncio
from collections.abc import Iterator
from math import inf

from samedeal.infra.event_log import Effect
from samedeal.infra.keys import PARTITIONS, LogKeys, partition_key
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.timers import wake_up

# A partition's sorted set of `<kind>:<id>`.
ENDED = "to-archive"

_NOTE, _CLAIM, _DROP = (Script(__package__, name) for name in ("note", "claim", "drop"))


def note_ended(keys: LogKeys, at: int) -> Iterator[Effect]:
    yield "ZADD", keys.shared(ENDED), at, _item(keys)
    yield wake_up(keys.partition, ENDED, at)


def forget(keys: LogKeys) -> Effect:
    return "ZREM", keys.shared(ENDED), _item(keys)


class EndedLogs:
    """All of it works in a full Redis."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, keys: LogKeys) -> int | None:
        """For any log, ended or not. Returns the time of its last event, if it was added."""
        at = await self._database.run(_NOTE, (keys.log, keys.shared(ENDED)), _item(keys))
        return int(at) if at else None

    async def claim(
        self, partition: int, by: int, put_off_to: int, most: int
    ) -> tuple[list[list[str]], float]:
        """The kinds and ids of some that ended `by` a time, and the earliest time that is left."""
        key = partition_key(partition, ENDED)
        items, *earliest = await self._database.run(_CLAIM, [key], by, put_off_to, most)
        return [item.decode().split(":") for item in items], min(map(float, earliest), default=inf)

    async def drop(self, keys: LogKeys, head: bytes | None) -> None:
        """Does nothing if the log is no longer at `head`, since it may have ended just now."""
        await self._database.run(_DROP, (keys.head, keys.shared(ENDED)), head or "", _item(keys))

    async def count(self, by: int) -> int:
        keys = (partition_key(partition, ENDED) for partition in PARTITIONS)
        return sum(await asyncio.gather(*(self._database.call("ZCOUNT", k, 0, by) for k in keys)))


def _item(keys: LogKeys) -> str:
    return f"{keys.kind}:{keys.id}"
