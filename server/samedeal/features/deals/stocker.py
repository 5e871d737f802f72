"""Finds deals ahead of need, with processor time that nothing else wants."""

import asyncio
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count
from typing import NoReturn

from samedeal.features.deals.demand import Demand
from samedeal.features.deals.search import Kind, search_briefly
from samedeal.features.deals.stock import Seeds
from samedeal.infra.workers import PROCESSES, IdleWorkers
from samedeal.players.grading import most_telling
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES
from samedeal.web.config import Config

# A class of 40 may press one of the home page's buttons at once: to play alone, or for a match.
_CLASS = 40
MOST_STOCKED = 300
_FEWEST = 4
_RETRY_S = 2


def stock_sizes(
    peaks: Mapping[Kind, int], fixed: int | None, offered: Collection[str] = GAMES
) -> dict[Kind, int]:
    """How many seeds to keep of each kind in use, given the deals of its busiest day."""
    fewest = {kind: _FEWEST for kind in peaks if kind.game in offered} | _for_a_class(offered)
    if fixed is not None:
        return dict.fromkeys(fewest, fixed)
    return {kind: min(max(size, peaks.get(kind, 0)), MOST_STOCKED) for kind, size in fewest.items()}


def _for_a_class(offered: Collection[str]) -> dict[Kind, int]:
    """For the two games that the home page shows first."""
    first = [game for game in GAMES if game in offered][:2]
    matches = {Kind(game, most_telling(game)): _CLASS // 2 for game in first}
    return matches | {Kind(game, "fair"): _CLASS for game in first}


class Stocker:
    """It looks at the stocks when the process starts and when it has dealt, and never polls."""

    def __init__(self, seeds: Seeds, demand: Demand, workers: IdleWorkers, config: Config) -> None:
        self.searches_ahead = config.deal_pool != 0
        self._seeds = seeds
        self._demand = demand
        self._workers = workers
        self._fixed_size = config.deal_pool
        self._offered = config.games
        self._for_a_class = _for_a_class(config.games)
        self._wakers = [asyncio.Event() for _ in range(PROCESSES)]
        self._searching = Counter[Kind]()
        self._turns = count()

    async def dealt(self, kind: Kind) -> None:
        """Counts a deal that was handed out, and sees to its replacement."""
        with suppress(Refusal):
            await self._demand.count(kind)
        self.wake()

    async def seed_for_later(self, kind: Kind) -> str:
        """A seed that nobody is waiting for."""
        seed = await self._seeds.take(*kind)
        self.wake()
        while not seed:
            seed = await self._workers.run(search_briefly, kind)
        return seed

    def kept_back(self, kind: Kind) -> int:
        """The seeds that no tournament may take: enough for a class in pairs."""
        size = self._for_a_class.get(kind, 0)
        return (size if self._fixed_size is None else min(size, self._fixed_size)) // 2

    def wake(self) -> None:
        for woken in self._wakers:
            woken.set()

    async def run(self) -> None:
        with suppress(Refusal):
            await self._seeds.drop_outdated()
        async with asyncio.TaskGroup() as tasks:
            for woken in self._wakers:
                tasks.create_task(self._fill_forever(woken))

    async def _fill_forever(self, woken: asyncio.Event) -> NoReturn:
        while True:
            woken.clear()
            try:
                if self.searches_ahead and (kind := await self._next_kind()):
                    await self._search(kind)
                else:
                    await woken.wait()
            except Refusal:
                await asyncio.sleep(_RETRY_S)

    async def _next_kind(self) -> Kind | None:
        """Deals for a class in pairs come first. Then kinds take turns, so none blocks another."""
        sizes = stock_sizes(await self._demand.peaks(), self._fixed_size, self._offered)
        counts = await asyncio.gather(*(self._seeds.count(*kind) for kind in sizes))
        held = {kind: n + self._searching[kind] for kind, n in zip(sizes, counts, strict=True)}
        short = [kind for kind in sizes if held[kind] < sizes[kind]]
        for_pairs = (kind for kind in short if self._for_a_class.get(kind) == _CLASS)
        if first := [kind for kind in for_pairs if held[kind] < _CLASS / 2]:
            return min(first, key=held.__getitem__)
        return short[next(self._turns) % len(short)] if short else None

    async def _search(self, kind: Kind) -> None:
        self._searching[kind] += 1
        try:
            if seed := await self._workers.run(search_briefly, kind):
                await self._seeds.add(*kind, seed)
        finally:
            self._searching[kind] -= 1
