"""Stores a day's secret seeds, and which race is each player's run. Both expire."""

from samedeal.infra.clock import DAY_MS
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.redis.leases import Lease

_KEPT_MS = 2 * DAY_MS

_CLAIM = Script(__package__, "claim")


class DailyStorage:
    """When several callers offer a value at once, the first is stored and returned to all."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def seed(self, day: int, game: str) -> str | None:
        return await self._get(_key(day), game)

    async def offer_seed(self, day: int, game: str, seed: str) -> str:
        return await self._claim(_key(day), game, None, seed)

    async def was_played(self, day: int) -> bool:
        return bool(await self._database.call("EXISTS", _key(day)))

    async def reserved_seed(self, day: int, game: str) -> str | None:
        return await self._get(_reserve_key(day), game)

    async def reserve_seed(self, day: int, game: str, seed: str) -> None:
        await self._claim(_reserve_key(day), game, None, seed)

    def search_lease(self, day: int, game: str) -> Lease:
        return Lease(self._database, f"{_reserve_key(day)}:search:{game}")

    async def run(self, day: int, game: str, player: str) -> str | None:
        return await self._get(_key(day), f"{game}:{player}")

    async def offer_run(
        self, day: int, game: str, player: str, race_id: str, in_place_of: str | None
    ) -> str:
        return await self._claim(_key(day), f"{game}:{player}", in_place_of, race_id)

    async def _get(self, key: str, field: str) -> str | None:
        stored: bytes | None = await self._database.call("HGET", key, field)
        return stored.decode() if stored else None

    async def _claim(self, key: str, field: str, expected: str | None, value: str) -> str:
        arguments = (field, expected or "", value, _KEPT_MS)
        stored: bytes = await self._database.run(_CLAIM, (key,), *arguments)
        return stored.decode()


def _key(day: int) -> str:
    return f"sd:{{daily}}:{day}"


def _reserve_key(day: int) -> str:
    """The key is under `{seeds}`, which backups leave out, so no backup holds tomorrow's deal."""
    return f"sd:{{seeds}}:daily:{day}"
