"""Searches that somebody is waiting for."""

import asyncio
import re
from contextlib import closing

import pytest

from samedeal.infra.jobs import Priority
from samedeal.infra.workers import Workers
from samedeal.players.grading import find_seed
from samedeal.protocol.errors import Refusal

RARE, COMMON = ("stewart", "easy"), ("athena", "fair")


@pytest.fixture
async def node(start_node):
    return start_node(deal_pool=0)


@pytest.fixture
def ask(node, settle):
    async def start(kind, asker="school"):
        request = asyncio.create_task(node.dealer.seed(*kind, asker))
        await settle()
        return request

    return start


async def test_a_real_search_finds_a_secret_seed_of_the_grade(start_node):
    with closing(Workers()) as workers:
        seed = await start_node(0, workers).dealer.seed("klondike", "fair")

    assert re.fullmatch("[0-9a-f]{64}", seed)
    assert find_seed("klondike", "fair", [seed]) == seed


async def test_a_stocked_seed_is_dealt_once_and_without_a_search(node):
    await node.seeds.add(*RARE, "one", "two")

    assert [await node.dealer.seed(*RARE) for _ in range(2)] == ["one", "two"]
    assert (await node.seeds.count(*RARE), node.workers.running) == (0, [])


async def test_both_workers_search_and_other_jobs_wait(node, ask, settle):
    request = await ask(RARE)
    bot = asyncio.create_task(node.jobs.run(str, "a bot's plan", priority=Priority.NORMAL))

    for _ in range(10):
        assert await node.workers.kinds() == [RARE, RARE]
        await node.workers.end(None)
        await node.workers.end(None)
        await settle()
    await node.workers.end("at last")

    assert await request == "at last"
    await node.workers.end(None)
    await settle()
    assert "a bot's plan" in await node.workers.kinds(1)
    bot.cancel()


async def test_a_class_is_served_in_order_by_one_search(node, ask):
    requests = [await ask(RARE) for _ in range(3)]

    for seed in ("first", "second", "third"):
        await node.workers.end(seed)

    assert await asyncio.gather(*requests) == ["first", "second", "third"]


async def test_a_cancelled_search_ends_and_its_find_is_stocked_but_is_no_demand(node, ask, settle):
    (await ask(RARE)).cancel()
    await settle()

    await node.workers.end("too late")
    await node.workers.end(None)
    await settle()

    assert node.workers.running == []
    assert await node.demand.peaks() == {}
    assert await node.seeds.take(*RARE) == "too late"


async def test_a_seed_that_another_node_stocks_ends_the_wait(node, ask):
    request = await ask(RARE)

    await node.seeds.add(*RARE, "from elsewhere")
    await node.workers.end(None)

    assert await request == "from elsewhere"


@pytest.mark.parametrize("asker", ["school", "home"])
async def test_many_requests_for_a_rare_deal_hold_up_nobody_else(node, ask, asker):
    rare = [await ask(RARE) for _ in range(20)]
    common = await ask(COMMON, asker)

    turns = [await node.workers.end(None) for _ in range(2)] + await node.workers.kinds()

    assert turns.count(COMMON) == 1
    for request in (*rare, common):
        request.cancel()


async def test_a_wait_outlasts_a_workers_death_but_not_a_bug(node, ask):
    request = await ask(RARE)
    await node.workers.end(Refusal.of("worker_died"))
    await node.workers.end("found")
    assert await request == "found"

    while node.workers.running:
        await node.workers.end(None)
    request = await ask(COMMON)
    await node.workers.end(ZeroDivisionError())
    with pytest.raises(ZeroDivisionError):
        await request
