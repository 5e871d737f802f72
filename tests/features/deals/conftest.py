import asyncio
from types import SimpleNamespace

import pytest

from samedeal.features.deals.dealer import Dealer
from samedeal.features.deals.demand import Demand
from samedeal.features.deals.reserves import Reserves
from samedeal.features.deals.stock import Seeds
from samedeal.features.deals.stocker import Stocker
from samedeal.infra.jobs import JobQueue
from samedeal.web.config import Config
from tests.support.clients import eventually


class HeldWorkers:
    """Each job runs until the test says what it has found."""

    def __init__(self):
        self.running = []

    async def run(self, _, kind):
        found = asyncio.get_running_loop().create_future()
        self.running.append((kind, found))
        return await found

    async def kinds(self, count=2):
        async def started():
            return len(self.running) >= count

        await eventually(started)
        return [kind for kind, _ in self.running]

    async def end(self, outcome):
        """End the oldest job, with a seed, None or an error. Returns its kind."""
        await self.kinds(1)
        kind, found = self.running.pop(0)
        (found.set_exception if isinstance(outcome, Exception) else found.set_result)(outcome)
        return kind


@pytest.fixture
async def start_node(store):
    """Starts the dealing of one more node on the test's Redis."""
    tasks = []

    def start(deal_pool=None, workers=None, **config):
        workers, idle, seeds = workers or HeldWorkers(), HeldWorkers(), Seeds(store.database)
        demand, jobs = Demand(store.database, store.clock), JobQueue(workers)
        stocker = Stocker(seeds, demand, idle, Config(redis_url="", deal_pool=deal_pool, **config))
        reserves = Reserves(store.database, stocker, idle)
        tasks.extend(asyncio.create_task(each.run()) for each in (stocker, reserves))
        dealer = Dealer(seeds, jobs, stocker, reserves)
        return SimpleNamespace(
            dealer=dealer,
            jobs=jobs,
            workers=workers,
            idle=idle,
            seeds=seeds,
            demand=demand,
            reserves=reserves,
        )

    yield start
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@pytest.fixture
def settle(store):
    """Lets the nodes do all that they can without a worker."""

    async def some_round_trips():
        for _ in range(20):
            await store.database.call("EXISTS", "sd:nothing")

    return some_round_trips
