"""Stocks of graded, secret seeds. Taking one removes it, so each is used once."""

from itertools import product
from typing import get_args

from samedeal.infra.redis.database import Database
from samedeal.players import grading
from samedeal.rules.games import GAMES


class Seeds:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def take(self, game: str, grade: str) -> str | None:
        seed: bytes | None = await self._database.call("LPOP", stock_key(game, grade))
        return seed.decode() if seed else None

    async def add(self, game: str, grade: str, *seeds: str) -> None:
        await self._database.call("RPUSH", stock_key(game, grade), *seeds)

    async def count(self, game: str, grade: str) -> int:
        return int(await self._database.call("LLEN", stock_key(game, grade)))

    async def drop_outdated(self) -> None:
        """Deletes the seeds that earlier versions of grading chose."""
        stocks = product(GAMES, get_args(grading.Grade), range(1, grading.VERSION))
        await self._database.call("UNLINK", *(stock_key(*stock) for stock in stocks))


def stock_key(game: str, grade: str, version: int = grading.VERSION) -> str:
    return f"sd:{{seeds}}:{game}:{grade}" + (f":v{version}" if version > 1 else "")
