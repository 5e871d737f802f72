"""The order in which jobs run. The workers here end a job only when the test says so."""

import asyncio
import os
from contextlib import closing

import pytest

from samedeal.infra.jobs import MOST_OVERTAKEN, JobQueue, Priority
from samedeal.infra.workers import Workers
from samedeal.protocol.errors import Refusal

HIGH, NORMAL, LOW = Priority


async def let_tasks_run():
    for _ in range(5):
        await asyncio.sleep(0)


class SteppedWorkers:
    def __init__(self):
        self.queue = JobQueue(self)
        self.started = []
        self.running = {}
        self.callers = {}

    async def run(self, _, name):
        self.started.append(name)
        self.running[name] = asyncio.Event()
        await self.running[name].wait()

    async def submit(self, names, priority=HIGH, **options):
        for name in names.split():
            job = self.queue.run(str, name, priority=priority, **options)
            self.callers[name] = asyncio.create_task(job)
        await let_tasks_run()

    async def end(self, name):
        self.running.pop(name).set()
        await let_tasks_run()

    async def order(self):
        """End the running jobs, oldest first, and return those that started meanwhile."""
        before = len(self.started)
        while self.running:
            await self.end(next(iter(self.running)))
        return self.started[before:]


@pytest.fixture
async def busy():
    workers = SteppedWorkers()
    await workers.submit("first second", asker="earlier")
    return workers


async def test_a_waiting_person_goes_before_other_work(busy):
    await busy.submit("stock", LOW)
    await busy.submit("bot", NORMAL)
    await busy.submit("person")

    assert await busy.order() == ["person", "bot", "stock"]


async def test_askers_take_turns_and_so_do_the_kinds_of_one_asker(busy):
    await busy.submit("hard1 hard2 hard3", asker="school", kind="hard")
    await busy.submit("fair1", asker="school", kind="fair")
    await busy.submit("home1 home2", asker="home")

    assert await busy.order() == ["hard1", "home1", "fair1", "home2", "hard2", "hard3"]


async def test_long_jobs_leave_a_worker_free():
    workers = SteppedWorkers()
    await workers.submit("upload1 upload2", long=True)
    await workers.submit("review", NORMAL, long=True)
    await workers.submit("stock", LOW)

    assert list(workers.running) == ["upload1", "stock"]
    assert await workers.order() == ["upload2", "review"]


@pytest.mark.parametrize("priority", [NORMAL, LOW])
async def test_a_crowd_of_people_starves_no_other_work(busy, priority):
    await busy.submit("other1 other2", priority)
    for person in range(40):
        await busy.submit(f"person{person}", asker=str(person))

    order, most = await busy.order(), MOST_OVERTAKEN[priority]
    assert (order.index("other1"), order.index("other2")) == (most, 2 * most + 1)


async def test_short_jobs_do_not_use_up_the_turn_of_a_long_one():
    workers = SteppedWorkers()
    await workers.submit("upload0 upload1 upload2 upload3 upload4", long=True)
    await workers.submit("review", NORMAL, long=True)
    for number in range(4):
        await workers.submit(f"bot{number}", NORMAL)
        await workers.end(f"bot{number}")
        await workers.end(f"upload{number}")

    assert list(workers.running) == ["review"]
    assert await workers.order() == ["upload4"]


async def test_an_abandoned_job_is_dropped_if_it_waits_and_keeps_its_worker_if_it_runs(busy):
    await busy.submit("abandoned wanted")
    busy.callers["first"].cancel()
    busy.callers["abandoned"].cancel()
    await let_tasks_run()

    assert await busy.order() == ["wanted"]


async def test_a_worker_that_dies_is_replaced():
    with closing(Workers()) as workers:
        jobs = JobQueue(workers)
        with pytest.raises(Refusal, match="died"):
            await jobs.run(os._exit, 1, priority=HIGH)

        assert await jobs.run(os.getppid, priority=HIGH) == os.getpid()
