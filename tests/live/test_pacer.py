import asyncio
from functools import partial

import pytest

from samedeal.infra.pacer import GROUP, Pacer


async def crowd(store, size, visit):
    pacer, done = Pacer(store.database), asyncio.Event()
    for number in range(size):
        pacer.call_soon(partial(visit, number))
    pacer.call_soon(done.set)
    await done.wait()


# At 10 ms each, the groups are of 8, 4 and 2, and then of 1.
@pytest.mark.parametrize(("cpu_s_each", "round_trips"), [(0, 20), (0.01, 3 + 20 * GROUP - 14)])
async def test_a_crowd_passes_in_order_and_a_group_for_each_round_trip(
    redis, store, monkeypatch, cpu_s_each, round_trips
):
    passed = []
    monkeypatch.setattr("samedeal.infra.pacer.thread_time", lambda: len(passed) * cpu_s_each)
    redis.command("CONFIG RESETSTAT")

    await crowd(store, 20 * GROUP, passed.append)

    await store.database.call("EXISTS", "after-the-last-ping")
    assert passed == list(range(20 * GROUP))
    assert redis.command("INFO", "commandstats")["cmdstat_ping"]["calls"] == round_trips


async def test_a_crowd_passes_while_redis_is_stalled(redis, store):
    passed = []
    redis.stall()
    stalled = asyncio.create_task(store.database.call("EXISTS", "key"))

    await crowd(store, 3 * GROUP, passed.append)

    assert len(passed) == 3 * GROUP
    assert not stalled.done()
    redis.stall(False)
    await stalled
