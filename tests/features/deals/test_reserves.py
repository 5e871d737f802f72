"""Deals that are set aside for a tournament."""

import asyncio

from samedeal.features.deals import reserves
from samedeal.features.deals.search import Kind
from samedeal.features.deals.stocker import MOST_STOCKED
from samedeal.hosting.backup.contents import is_left_out
from samedeal.infra.clock import DAY_MS

MUNGER, RARE = Kind("munger", "fair"), Kind("stewart", "easy")
STOCKED = [Kind(game, grade) for game in ("martha", "munger") for grade in ("fair", "hard")]


async def stocked(start_node, size):
    """A node whose stocks need no search."""
    first = start_node(deal_pool=0)
    for kind in STOCKED:
        await first.seeds.add(*kind, *(f"stock{number}" for number in range(size)))
    return start_node(deal_pool=size)


async def test_a_reserve_is_filled_by_idle_workers_and_dealt_once(redis, start_node, settle):
    node = await stocked(start_node, 2)
    assert await node.reserves.fill("cup", {MUNGER: 2})
    for outcome in ("a", None, "b"):
        await node.idle.end(outcome)
        await settle()
    while node.idle.running:
        await node.idle.end(None)
        await settle()

    assert not await node.reserves.fill("cup", {MUNGER: 2})
    [key] = redis.command("KEYS", "*cup*")
    assert 0 < redis.command("PTTL", key) <= DAY_MS
    assert is_left_out(key.decode())
    assert await node.dealer.reserved_seed(*MUNGER, "other") == "stock0"
    assert [await node.dealer.reserved_seed(*MUNGER, "cup") for _ in "ab"] == ["a", "b"]
    assert (node.workers.running, await node.demand.peaks()) == ([], {})


async def test_owners_take_turns_and_leave_the_stocks_their_searches(start_node, settle):
    node = start_node()
    kinds = [Kind("stewart", grade) for grade in ("easy", "fair", "hard")]
    for owner, kind in zip("abc", kinds, strict=True):
        await node.reserves.fill(owner, {kind: 1000})
    searched = []
    for _ in range(24):
        await settle()
        searched.append(await node.idle.end(None))

    assert sum(kind in STOCKED for kind in searched) == 12
    assert min(map(searched.count, kinds)) >= 3


async def test_a_search_that_is_not_asked_for_again_ends(start_node, settle, monkeypatch):
    node = await stocked(start_node, 1)
    await node.reserves.fill("cup", {RARE: 5})
    await node.idle.kinds()
    later = reserves.monotonic() + reserves.SEARCH_FOR_S
    monkeypatch.setattr(reserves, "monotonic", lambda: later)
    for _ in range(2):
        await node.idle.end(None)
    await settle()

    assert node.idle.running == []
    assert not await start_node(deal_pool=0).reserves.fill("cup", {RARE: 5})


async def test_tournaments_leave_a_class_its_deals_and_its_turn(start_node, settle):
    node = await stocked(start_node, 40)
    deals = [asyncio.create_task(node.dealer.reserved_seed(*MUNGER, cup)) for cup in "abc" * 10]
    await node.workers.kinds()
    await settle()
    assert (sum(each.done() for each in deals), await node.seeds.count(*MUNGER)) == (20, 20)

    deals.append(asyncio.create_task(node.dealer.seed(*RARE, asker="a class")))
    searched = []
    for _ in range(12):
        await settle()
        searched.append(await node.workers.end(None))
    for each in deals:
        each.cancel()
    await asyncio.wait(deals)

    assert searched[2:].count(RARE) == 5


async def test_unused_deals_go_to_the_stock_while_it_has_room(start_node):
    node = start_node(deal_pool=0)
    await node.seeds.add(*RARE, *map(str, range(MOST_STOCKED - 2)))
    for seed in "abc":
        await node.reserves.add("cup", RARE, seed)

    await node.reserves.release("cup", [RARE, MUNGER])

    assert await node.seeds.count(*RARE) == MOST_STOCKED
    assert await node.reserves.count("cup", RARE) == 0
