"""Hands out secret seeds of a wanted grade, and keeps a few of each kind in reserve."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import NoReturn

from samedeal.features.deals.stock import Seeds
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.players import grading
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Grade
from samedeal.web.config import Config

_STOCKED_AT_START: tuple[tuple[str, grading.Grade], ...] = (("martha", "fair"), ("munger", "fair"))
_SEARCH_S = 0.25
_MOST_SEARCHES = 360


class Dealer:
    """A pool is filled only after it was drawn from, so an idle server stays idle."""

    def __init__(self, seeds: Seeds, jobs: JobQueue, config: Config) -> None:
        self._seeds = seeds
        self._jobs = jobs
        self._pool_size = config.deal_pool
        self._to_refill = dict.fromkeys(_STOCKED_AT_START)
        self._drawn = asyncio.Event()

    async def seed(
        self, game: str, grade: Grade, asker: str = "", priority: Priority = Priority.HIGH
    ) -> str:
        """Askers, such as addresses, share the workers. So do the kinds of deal that one wants."""
        if grade == "any":
            return secret_seed()
        try:
            for _ in range(_MOST_SEARCHES):
                seed = await self._seeds.take(game, grade)
                if seed := seed or await self._search(game, grade, asker, priority):
                    return seed
        finally:
            self._to_refill[game, grade] = None
            self._drawn.set()
        raise Refusal.of("no_deal_found", grade=grade, retry_after_ms=5000)

    async def put_back(self, game: str, grade: Grade, seed: str) -> None:
        """For a seed that is known not to have been used."""
        await self._seeds.add(game, grade, seed)

    async def run(self) -> NoReturn:
        """Refill the pools in turn, one search at a time."""
        while True:
            while not self._to_refill:
                self._drawn.clear()
                await self._drawn.wait()
            game, grade = next(iter(self._to_refill))
            del self._to_refill[game, grade]
            with suppress(Refusal):
                if await self._seeds.count(game, grade) < self._pool_size:
                    if seed := await self._search(game, grade, "", Priority.LOW):
                        await self._seeds.add(game, grade, seed)
                    self._to_refill[game, grade] = None

    async def _search(
        self, game: str, grade: grading.Grade, asker: str, priority: Priority
    ) -> str | None:
        kind = (game, grade)
        return await self._jobs.run(_search, *kind, priority=priority, asker=asker, kind=kind)


def secret_seed() -> str:
    return secrets.token_hex(32)


def _search(game: str, grade: grading.Grade) -> str | None:
    def candidates(until: float) -> Iterator[str]:
        while monotonic() < until:
            yield secret_seed()

    return grading.find_seed(game, grade, candidates(monotonic() + _SEARCH_S))
