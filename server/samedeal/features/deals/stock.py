"""Pools of graded, secret seeds. Taking one removes it, so each is used once."""

from samedeal.infra.redis.database import Database


class Seeds:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def take(self, game: str, grade: str) -> str | None:
        seed: bytes | None = await self._database.call("LPOP", _pool(game, grade))
        return seed.decode() if seed else None

    async def add(self, game: str, grade: str, *seeds: str) -> None:
        await self._database.call("RPUSH", _pool(game, grade), *seeds)

    async def count(self, game: str, grade: str) -> int:
        return int(await self._database.call("LLEN", _pool(game, grade)))


def _pool(game: str, grade: str) -> str:
    return f"sd:{{seeds}}:{game}:{grade}"
