"""Finds each daily deal once, however many processes want it, and if possible in advance."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from samedeal.features.daily.days import day_at, end_of
from samedeal.features.daily.storage import DailyStorage
from samedeal.features.deals.dealer import Dealer
from samedeal.infra.clock import Clock
from samedeal.infra.jobs import Priority
from samedeal.infra.semaphores import Semaphores
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES

AHEAD_MS = 60 * 60 * 1000

_PREPARE_EVERY_S = 60
_POLL_EVERY_S = 0.1


class DailySeeds:
    """A seed is first reserved, and becomes the day's own when a player asks for it."""

    def __init__(self, storage: DailyStorage, dealer: Dealer, clock: Clock) -> None:
        self._storage = storage
        self._dealer = dealer
        self._clock = clock
        self._finding = Semaphores(1)

    async def seed(self, day: int, game: str) -> str:
        if seed := await self._storage.seed(day, game):
            return seed
        async with self._finding[day, game]:
            if seed := await self._storage.seed(day, game):
                return seed
            reserved = await self._reserved(day, game, Priority.HIGH)
            return await self._storage.offer_seed(day, game, reserved)

    async def prepare(self) -> None:
        """Reserve tomorrow's seeds in the last hour of a day, if anybody played a daily in it."""
        now = self._clock.now()
        today = day_at(now)
        if now >= end_of(today) - AHEAD_MS and await self._storage.was_played(today):
            for game in GAMES:
                await self._reserved(today + 1, game, Priority.LOW)

    async def run(self) -> NoReturn:
        while True:
            with suppress(Refusal):
                await self.prepare()
            await asyncio.sleep(_PREPARE_EVERY_S)

    async def _reserved(self, day: int, game: str, priority: Priority) -> str:
        """One process searches. Should it die, its lease lapses and another takes over."""
        lease = self._storage.search_lease(day, game)
        while not (seed := await self._storage.reserved_seed(day, game)):
            if await lease.take():
                await lease.keep_during(self._search(day, game, priority))
            else:
                await asyncio.sleep(_POLL_EVERY_S)
        return seed

    async def _search(self, day: int, game: str, priority: Priority) -> None:
        # The lease's last holder may have finished just before it was taken.
        if not await self._storage.reserved_seed(day, game):
            seed = await self._dealer.seed(game, "fair", asker="daily", priority=priority)
            await self._storage.reserve_seed(day, game, seed)
