"""Deals that are set aside for one owner, such as a tournament, and the search that finds them."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from time import monotonic
from typing import NamedTuple, NoReturn

from samedeal.features.deals.search import Kind, search_briefly
from samedeal.features.deals.stock import stock_key
from samedeal.features.deals.stocker import MOST_STOCKED, Stocker
from samedeal.infra.clock import DAY_MS
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.workers import PROCESSES, IdleWorkers
from samedeal.protocol.errors import Refusal

# The owner may have moved on without this node's hearing of it.
SEARCH_FOR_S = 30
_RETRY_S = 2

_ADD, _TAKE, _RELEASE = (Script(__package__, n) for n in ("reserve", "take_reserved", "release"))


class _Goal(NamedTuple):
    size: int
    until: float


class Reserves:
    """Owners take turns. Together they have as many searches running as the stocks have."""

    def __init__(self, database: Database, stocker: Stocker, workers: IdleWorkers) -> None:
        self._database = database
        self._stocker = stocker
        self._workers = workers
        self._goals = OrderedDict[tuple[str, Kind], _Goal]()
        self._woken = asyncio.Event()

    async def fill(self, owner: str, sizes: Mapping[Kind, int]) -> bool:
        """Search in the background, for `SEARCH_FOR_S` at most. False if nothing is missing."""
        if not self._stocker.searches_ahead:
            return False
        short = {kind: size for kind, size in sizes.items() if await self.count(owner, kind) < size}
        for kind, size in short.items():
            self._goals[owner, kind] = _Goal(size, monotonic() + SEARCH_FOR_S)
            self._woken.set()
        return bool(short)

    async def take(self, owner: str, kind: Kind) -> str | None:
        """An empty reserve draws on the stock, but leaves what a class needs."""
        keys = _key(owner, kind), stock_key(*kind)
        seed: bytes | None = await self._database.run(_TAKE, keys, self._stocker.kept_back(kind))
        return seed.decode() if seed else None

    async def release(self, owner: str, kinds: Iterable[Kind]) -> None:
        for kind in kinds:
            self._goals.pop((owner, kind), None)
            await self._database.run(_RELEASE, (_key(owner, kind), stock_key(*kind)), MOST_STOCKED)

    async def add(self, owner: str, kind: Kind, seed: str) -> None:
        await self._database.run(_ADD, [_key(owner, kind)], seed, DAY_MS)

    async def count(self, owner: str, kind: Kind) -> int:
        return int(await self._database.call("LLEN", _key(owner, kind)))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for _ in range(PROCESSES):
                tasks.create_task(self._search_forever())

    async def _search_forever(self) -> NoReturn:
        while True:
            while not self._goals:
                self._woken.clear()
                await self._woken.wait()
            try:
                await self._take_turn(*next(iter(self._goals)))
            except Refusal:
                await asyncio.sleep(_RETRY_S)

    async def _take_turn(self, owner: str, kind: Kind) -> None:
        self._goals.move_to_end((owner, kind))
        held, goal = await self.count(owner, kind), self._goals.get((owner, kind))
        if not goal or held >= goal.size or monotonic() >= goal.until:
            self._goals.pop((owner, kind), None)
        elif seed := await self._workers.run(search_briefly, kind):
            await self.add(owner, kind, seed)


def _key(owner: str, kind: Kind) -> str:
    return f"{stock_key(*kind)}:for:{owner}"
