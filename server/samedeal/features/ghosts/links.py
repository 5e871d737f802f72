"""Stores which run each ghost's id stands for. The id itself must not reveal the race."""

from samedeal.infra.keys import is_id
from samedeal.infra.redis.database import Database
from samedeal.protocol.views import Source

SOURCES = "sd:{ghosts}:sources"


class GhostLinks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, ghost_id: str, source: Source) -> None:
        await self._database.call("HSETNX", SOURCES, ghost_id, f"{source.race} {source.seat}")

    async def source(self, ghost_id: str) -> Source | None:
        stored = await self._database.call("HGET", SOURCES, ghost_id) if is_id(ghost_id) else None
        if stored is None:
            return None
        race_id, seat = stored.decode().split()
        return Source(race_id, int(seat))
