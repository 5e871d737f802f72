import asyncio
from functools import partial

from samedeal.infra.pacer import GROUP, Pacer


async def crowd(store, size, visit):
    pacer, done = Pacer(store.database), asyncio.Event()
    for number in range(size):
        pacer.call_soon(partial(visit, number))
    pacer.call_soon(done.set)
    await done.wait()


async def test_a_crowd_passes_in_order_and_a_group_for_each_round_trip(redis, store):
    passed = []
    redis.command("CONFIG RESETSTAT")

    await crowd(store, 20 * GROUP, passed.append)

    await store.database.call("EXISTS", "after-the-last-ping")
    assert passed == list(range(20 * GROUP))
    assert redis.command("INFO", "commandstats")["cmdstat_ping"]["calls"] == 20


async def test_a_crowd_passes_while_redis_is_stalled(redis, store):
    passed = []
    redis.stall()
    stalled = asyncio.create_task(store.database.call("EXISTS", "key"))

    await crowd(store, 3 * GROUP, passed.append)

    assert len(passed) == 3 * GROUP
    assert not stalled.done()
    redis.stall(False)
    await stalled
