"""Hands out secret seeds of a wanted grade: from the stock, or else from a search at once."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

import structlog

from samedeal.features.deals.reserves import Reserves
from samedeal.features.deals.search import Kind, search_briefly, secret_seed
from samedeal.features.deals.stock import Seeds
from samedeal.features.deals.stocker import Stocker
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.infra.workers import PROCESSES
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Grade

# Each worker has a job running and the next one queued, or other work would slip in between them.
_JOBS_AT_ONCE = 2 * PROCESSES
_RETRY_S = 1

log = structlog.get_logger()


class _Wish(NamedTuple):
    """`owner` has a reserve of its own."""

    kind: Kind
    asker: str
    owner: str | None = None


@dataclass
class _Order:
    """The requests for one wish, oldest first. They share one search."""

    wish: _Wish
    requests: list[asyncio.Future[str]] = field(default_factory=list)

    def unanswered(self) -> list[asyncio.Future[str]]:
        return [each for each in self.requests if not each.done()]


class Dealer:
    def __init__(self, seeds: Seeds, jobs: JobQueue, stocker: Stocker, reserves: Reserves) -> None:
        self._seeds = seeds
        self._jobs = jobs
        self._stocker = stocker
        self._reserves = reserves
        self._orders: dict[_Wish, _Order] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def seed(self, game: str, grade: Grade, asker: str = "") -> str:
        """Waits as long as it takes. Cancelling it ends the search.

        Askers, such as addresses, share the workers. So do the kinds of deal that one wants.
        """
        if grade == "any":
            return secret_seed()
        wish = _Wish(Kind(game, grade), asker)
        seed = await self._take(wish) or await self._wait_for_search(wish)
        await self._stocker.dealt(wish.kind)
        return seed

    async def reserved_seed(self, game: str, grade: Grade, owner: str) -> str:
        """As `seed`, from the owner's reserve first. It does not count towards a stock's size.

        All owners are one asker, so that many of them cannot crowd others out of the workers.
        """
        if grade == "any":
            return secret_seed()
        wish = _Wish(Kind(game, grade), "reserves", owner)
        seed = await self._take(wish) or await self._wait_for_search(wish)
        self._stocker.wake()
        return seed

    async def put_back(self, game: str, grade: Grade, seed: str) -> None:
        """For a seed that is known not to have been used."""
        await self._seeds.add(game, grade, seed)

    async def _take(self, wish: _Wish) -> str | None:
        if wish.owner:
            return await self._reserves.take(wish.owner, wish.kind)
        return await self._seeds.take(*wish.kind)

    async def _wait_for_search(self, wish: _Wish) -> str:
        order = self._orders.get(wish) or self._open(wish)
        request: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        order.requests.append(request)
        try:
            return await request
        finally:
            order.requests.remove(request)
            if not order.requests:
                del self._orders[wish]
                # The jobs that are running go on for a moment, and what they find is stocked.
                self._jobs.withdraw(wish.asker, wish)

    def _open(self, wish: _Wish) -> _Order:
        order = self._orders[wish] = _Order(wish)
        for _ in range(_JOBS_AT_ONCE):
            task = asyncio.create_task(self._fill(order))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return order

    async def _fill(self, order: _Order) -> None:
        while order.requests:
            try:
                if seed := await self._find(order):
                    await self._hand_over(order, seed)
            except Refusal as refusal:
                # A worker that died is replaced, and Redis comes back, so the wait goes on.
                if order.requests:
                    log.warning("search_interrupted", reason=refusal.reason)
                    await asyncio.sleep(_RETRY_S)
            except Exception as bug:
                for request in order.unanswered():
                    request.set_exception(bug)

    async def _find(self, order: _Order) -> str | None:
        """The stock comes first, since other searches and other nodes may have added to it."""
        wish = order.wish
        if (seed := await self._take(wish)) or not order.requests:
            return seed
        return await self._jobs.run(
            search_briefly, wish.kind, priority=Priority.HIGH, asker=wish.asker, kind=wish
        )

    async def _hand_over(self, order: _Order, seed: str) -> None:
        if waiting := order.unanswered():
            waiting[0].set_result(seed)
        else:
            await self._seeds.add(*order.wish.kind, seed)
