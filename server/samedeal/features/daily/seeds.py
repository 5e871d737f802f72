"""Finds each daily deal once, however many processes want it, and if possible in advance."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from samedeal.features.daily.days import day_at, end_of
from samedeal.features.daily.storage import DailyStorage
from samedeal.features.deals.dealer import Dealer
from samedeal.features.deals.search import Kind
from samedeal.features.deals.stocker import Stocker
from samedeal.infra.clock import Clock
from samedeal.infra.semaphores import Semaphores
from samedeal.players import grading
from samedeal.protocol.errors import Refusal
from samedeal.web.offer import Offer

AHEAD_MS = 60 * 60 * 1000

_PREPARE_EVERY_S = 60
_POLL_EVERY_S = 0.1


class DailySeeds:
    """A seed is first reserved, and becomes the day's own when a player asks for it."""

    def __init__(
        self, storage: DailyStorage, dealer: Dealer, stocker: Stocker, clock: Clock, offer: Offer
    ) -> None:
        self._storage = storage
        self._dealer = dealer
        self._stocker = stocker
        self._clock = clock
        self._offer = offer
        self._finding = Semaphores(1)

    async def seed(self, day: int, game: str) -> str:
        if seed := await self._storage.seed(day, game):
            return seed
        async with self._finding[day, game]:
            if seed := await self._storage.seed(day, game):
                return seed
            return await self._storage.offer_seed(day, game, await self._reserved(day, game))

    async def prepare(self) -> None:
        """Reserve tomorrow's seeds in the last hour of a day, if anybody played a daily in it."""
        now = self._clock.now()
        today = day_at(now)
        is_time = self._stocker.searches_ahead and now >= end_of(today) - AHEAD_MS
        if is_time and await self._storage.was_played(today):
            for game in self._offer.games:
                # It has a lease of its own, so that no player waits for a search in idle time.
                lease = self._storage.search_lease(today + 1, f"{game}:ahead")
                find = partial(self._stocker.seed_for_later, Kind(game, "fair"))
                if not await self._reservation(today + 1, game) and await lease.take():
                    await lease.keep_during(self._reserve(today + 1, game, find))

    async def run(self) -> NoReturn:
        while True:
            with suppress(Refusal):
                await self.prepare()
            await asyncio.sleep(_PREPARE_EVERY_S)

    async def _reserved(self, day: int, game: str) -> str:
        """One process searches. Should it die, its lease lapses and another takes over."""
        lease = self._storage.search_lease(day, game)
        find = partial(self._dealer.seed, game, "fair", asker="daily")
        while not (seed := await self._reservation(day, game)):
            if await lease.take():
                await lease.keep_during(self._reserve(day, game, find))
            else:
                await asyncio.sleep(_POLL_EVERY_S)
        return seed

    async def _reserve(self, day: int, game: str, find: Callable[[], Awaitable[str]]) -> None:
        # The lease's last holder may have finished just before it was taken.
        if not await self._reservation(day, game):
            await self._storage.reserve_seed(day, _graded(game), await find())

    async def _reservation(self, day: int, game: str) -> str | None:
        return await self._storage.reserved_seed(day, _graded(game))


def _graded(game: str) -> str:
    """A reservation's name. One that was graded in an earlier way is never read, and expires."""
    return f"{game}:v{grading.VERSION}"
