"""The order in which jobs run. The workers here end a job only when the test says so."""

import asyncio
import os
from contextlib import closing

import psutil
import pytest

from samedeal.infra import workers as workers_module
from samedeal.infra.jobs import HEAD_START, MOST_OVERTAKEN, JobQueue, Priority
from samedeal.infra.workers import IdleWorkers, Workers
from samedeal.protocol.errors import Refusal
from tests.support.clients import eventually
from tests.support.servers import is_alive

HIGH, NORMAL = Priority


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
    await busy.submit("bot", NORMAL)
    await busy.submit("person")

    assert await busy.order() == ["person", "bot"]


async def test_askers_take_turns_and_so_do_the_kinds_of_one_asker(busy):
    await busy.submit("hard1 hard2 hard3", asker="school", kind="hard")
    await busy.submit("fair1", asker="school", kind="fair")
    await busy.submit("home1 home2", asker="home")

    assert await busy.order() == ["hard1", "home1", "fair1", "home2", "hard2", "hard3"]


async def test_long_jobs_leave_a_worker_free():
    workers = SteppedWorkers()
    await workers.submit("upload1 upload2", long=True)
    await workers.submit("review", NORMAL, long=True)
    await workers.submit("bot", NORMAL)

    assert list(workers.running) == ["upload1", "bot"]
    assert await workers.order() == ["upload2", "review"]


async def test_people_go_first_for_a_while_but_starve_no_other_work(busy):
    await busy.submit("other1 other2", NORMAL)
    for person in range(70):
        await busy.submit(f"person{person}", asker=str(person))

    order = await busy.order()

    first, second = order.index("other1"), order.index("other2")
    # The head start comes back with time, by one job in two seconds.
    assert 0 <= first - (MOST_OVERTAKEN + HEAD_START.burst) <= 2
    assert 0 < second - (first + MOST_OVERTAKEN) <= 2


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


async def test_only_an_askers_jobs_of_one_kind_that_have_not_started_are_withdrawn():
    workers = SteppedWorkers()
    await workers.submit("started1 started2 queued", asker="school", kind="hard")
    await workers.submit("classmate", asker="school", kind="fair")
    await workers.submit("stranger", asker="home", kind="hard")

    workers.queue.withdraw("school", "hard")

    assert await workers.order() == ["classmate", "stranger"]
    assert [name for name, caller in workers.callers.items() if caller.cancelled()] == ["queued"]


async def test_idle_workers_run_at_their_own_priority_and_end_without_work(monkeypatch):
    # At their real priority, they could take a minute to start on a busy machine.
    monkeypatch.setattr(IdleWorkers, "niceness", 1)
    monkeypatch.setattr(workers_module, "_KEPT_IDLE_S", 0.2)
    with closing(IdleWorkers()) as workers:
        assert await workers.run(os.nice, 0) == min(os.nice(0) + 1, 19)
        process = psutil.Process(await workers.run(os.getpid))

        async def has_ended():
            return not is_alive(process)

        await eventually(has_ended)
        assert await workers.run(os.getpid) != process.pid


async def test_a_worker_that_dies_is_replaced():
    with closing(Workers()) as workers:
        jobs = JobQueue(workers)
        with pytest.raises(Refusal, match="died"):
            await jobs.run(os._exit, 1, priority=HIGH)

        assert await jobs.run(os.getpid, priority=HIGH) != os.getpid()
