"""Hands out secret seeds of a wanted grade, and keeps a few of each kind in reserve."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import NoReturn

from samedeal.features.deals.stock import Seeds
from samedeal.infra.semaphores import Semaphores
from samedeal.infra.workers import Workers
from samedeal.players import grading
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Grade

_FILLED_AT_START: tuple[tuple[str, grading.Grade], ...] = (("martha", "fair"), ("munger", "fair"))
_JOB_S = 0.25
_PATIENCE_S = 90
_AT_ONCE = 2


class Dealer:
    """A pool is filled only after it was drawn from, so an idle server stays idle."""

    def __init__(self, seeds: Seeds, workers: Workers, pool_size: int) -> None:
        self._seeds = seeds
        self._workers = workers
        self._pool_size = pool_size
        self._low = dict.fromkeys(_FILLED_AT_START)
        self._drawn = asyncio.Event()
        self._searching = 0
        self._searches = Semaphores(_AT_ONCE)
        self._jobs = Semaphores(_AT_ONCE)

    async def seed(self, game: str, grade: Grade, asker: str = "") -> str:
        """Askers, such as addresses, share the workers. So do the kinds of deal that one wants."""
        if grade == "any":
            return secret_seed()
        self._searching += 1
        try:
            if seed := await self._seeds.take(game, grade):
                return seed
            async with self._searches[asker, game, grade]:
                return await self._find(game, grade, asker)
        finally:
            self._searching -= 1
            self._low[game, grade] = None
            self._drawn.set()

    async def put_back(self, game: str, grade: Grade, seed: str) -> None:
        """For a seed that is known not to have been used."""
        await self._seeds.add(game, grade, seed)

    async def run(self) -> NoReturn:
        while True:
            # Somebody who is waiting for a deal comes first.
            while self._searching or not self._low:
                self._drawn.clear()
                await self._drawn.wait()
            game, grade = next(iter(self._low))
            del self._low[game, grade]
            with suppress(Refusal):
                if await self._seeds.count(game, grade) < self._pool_size:
                    if seed := await self._workers.run(_search, game, grade):
                        await self._seeds.add(game, grade, seed)
                    self._low[game, grade] = None

    async def _find(self, game: str, grade: grading.Grade, asker: str) -> str:
        give_up_at = monotonic() + _PATIENCE_S
        while monotonic() < give_up_at:
            async with self._jobs[asker]:
                seed = await self._seeds.take(game, grade)
                if seed := seed or await self._workers.run(_search, game, grade):
                    return seed
        raise Refusal("unavailable", f"No {grade} deal was found in time. Try again.", 5000)


def secret_seed() -> str:
    return secrets.token_hex(32)


def _search(game: str, grade: grading.Grade) -> str | None:
    def candidates(until: float) -> Iterator[str]:
        while monotonic() < until:
            yield secret_seed()

    return grading.find_seed(game, grade, candidates(monotonic() + _JOB_S))
