"""Timers and sweepers, on a set that no feature has. Nothing scans unless a test starts it."""

import asyncio
from collections import Counter
from math import inf

import pytest

from samedeal.infra import sweeper, timers
from samedeal.infra.keys import partition_key
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.subscriber import Subscriber
from samedeal.infra.sweeper import Sweeper
from samedeal.infra.timers import wake_channel, wake_up
from samedeal.race.versions import NeedsNewerVersion
from tests.support.clients import eventually

PARTITION = 7
KEY = partition_key(PARTITION, "rounds")


class Rounds(Sweeper):
    """An item's name says how handling it goes."""

    def __init__(self, store):
        super().__init__(store.timers, "rounds", self.handle, at_once=3)
        self.store = store
        self.tries, self.done_at, self.next_sweep = Counter(), {}, {}
        self.started = []

    def start(self, work):
        self.started.append(asyncio.create_task(work))

    async def _sweep(self, partition):
        self.next_sweep[partition] = await super()._sweep(partition)
        return self.next_sweep[partition]

    async def handle(self, item):
        self.tries[item] += 1
        if item.startswith("newer"):
            raise NeedsNewerVersion("ruleset 2")
        if item == "refused once" and self.tries[item] == 1:
            raise Unavailable(OSError())
        await self.store.database.call("ZREM", KEY, item)
        self.done_at[item] = self.store.clock.now()

    async def add(self, item, at):
        await self.store.database.call("ZADD", KEY, at, item)

    async def until(self, condition):
        async def check():
            return condition()

        await eventually(check)


@pytest.fixture
async def rounds(store, monkeypatch):
    monkeypatch.setattr(sweeper, "_AGAIN_MS", 10)
    rounds = Rounds(store)
    rounds.start(rounds.run())
    await rounds.until(lambda: len(rounds.next_sweep) == 64)
    yield rounds
    for task in rounds.started:
        task.cancel()
    await asyncio.wait(rounds.started)


async def test_it_sleeps_until_a_wake_up_and_then_until_the_next_item_is_due(store, rounds):
    assert set(rounds.next_sweep.values()) == {inf}
    subscribed, handlers = asyncio.Event(), {wake_channel(PARTITION): store.timers.on_wake_up}
    rounds.start(Subscriber(store.database.topology, handlers, subscribed.set).run())
    await subscribed.wait()
    soon = store.clock.now() + 50
    tomorrow = soon + 86_400_000

    for item, at in {"tomorrow": tomorrow, "soon": soon}.items():
        await rounds.add(item, at)
        await store.database.call(*wake_up(PARTITION, "rounds", at))

    await rounds.until(lambda: rounds.next_sweep[PARTITION] == tomorrow)
    assert list(rounds.tries) == ["soon"]
    assert rounds.done_at["soon"] >= soon


async def test_the_scan_finds_an_item_that_nothing_announced(store, rounds, monkeypatch):
    monkeypatch.setattr(timers, "_SCAN_EVERY_S", 0.01)
    await rounds.add("unannounced", 0)

    rounds.start(store.timers.scan())

    await rounds.until(lambda: "unannounced" in rounds.done_at)


async def test_the_scan_passes_over_a_set_that_announces_all_its_work(store, rounds, monkeypatch):
    monkeypatch.setattr(timers, "_SCAN_EVERY_S", 0.01)
    store.timers.not_scanned.add("rounds")
    await rounds.add("unannounced", 0)
    await store.database.call("SET", partition_key(PARTITION, "other"), 1)
    checks = Counter()

    async def check(partition):
        checks[partition] += 1
        return inf

    rounds.start(store.timers.watch("other", check))
    rounds.start(store.timers.scan())

    await rounds.until(lambda: checks[PARTITION] >= 3)
    assert rounds.tries == {}


async def test_an_item_that_fails_is_tried_again(store, rounds):
    await rounds.add("refused once", 0)

    store.timers.wake_all()

    await rounds.until(lambda: "refused once" in rounds.done_at)
    assert rounds.tries["refused once"] == 2


async def test_items_of_a_newer_release_are_tried_once_and_kept_and_block_nothing(store, rounds):
    newer = [f"newer {number}" for number in range(10)]
    for at, item in enumerate([*newer, "known"]):
        await rounds.add(item, at)

    store.timers.wake_all()

    await rounds.until(lambda: "known" in rounds.done_at and rounds.next_sweep[PARTITION] == inf)
    assert [rounds.tries[item] for item in newer] == [1] * 10
    assert await store.database.call("ZCARD", KEY) == 10
