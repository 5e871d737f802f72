"""Searches ahead of need."""

from collections import Counter
from itertools import count

import pytest

from samedeal.features.deals.demand import DAYS
from samedeal.features.deals.search import Kind
from samedeal.features.deals.stocker import stock_sizes
from samedeal.infra.clock import DAY_MS

MARTHA, MUNGER, RARE = Kind("martha", "fair"), Kind("munger", "fair"), Kind("stewart", "easy")
AT_START = stock_sizes({}, None)


@pytest.fixture
def fill(settle):
    """Lets every search of a node succeed until it has no more. Counts them by kind."""
    numbers = count()

    async def run(node):
        found = Counter()
        await settle()
        while node.idle.running:
            found[await node.idle.end(f"seed{next(numbers)}")] += 1
            await settle()
        return found

    return run


@pytest.mark.parametrize(
    ("peak", "fixed", "sizes"),
    [(1, None, (40, 4)), (75, None, (75, 75)), (10**6, None, (300, 300)), (75, 8, (8, 8))],
)
def test_a_stock_is_as_large_as_the_busiest_day_or_as_the_host_says(peak, fixed, sizes):
    wanted = stock_sizes({MARTHA: peak, RARE: peak}, fixed)

    assert (wanted[MARTHA], wanted[RARE]) == sizes
    assert Kind("stewart", "fair") not in wanted


def test_a_class_finds_deals_of_the_first_two_games_on_offer():
    wanted = stock_sizes({}, None, ("freecell", "canfield", "klondike"))

    assert wanted == {Kind("klondike", "fair"): 40, Kind("canfield", "fair"): 40}


def test_a_new_server_stocks_for_a_class_and_its_quick_matches():
    matches = {(game, "hard"): 20 for game in ("martha", "munger")}

    assert {MARTHA: 40, MUNGER: 40, **matches} == AT_START


async def test_a_new_server_fills_its_stocks_and_is_then_idle(redis, start_node, fill):
    node = start_node()

    assert await fill(node) == AT_START
    redis.command("CONFIG", "RESETSTAT")
    assert await fill(node) == {}
    assert "cmdstat_llen" not in redis.command("INFO", "commandstats")

    await node.dealer.seed(*MUNGER)
    assert await fill(node) == {MUNGER: 1}
    assert node.workers.running == []


async def test_demand_on_one_node_is_stocked_by_one_that_starts_later(start_node, fill):
    first = start_node(deal_pool=0)
    await first.seeds.add(*RARE, *"abcdef")
    for _ in range(6):
        await first.dealer.seed(*RARE)

    assert await fill(first) == {}
    assert await fill(start_node(deal_pool=2)) == dict.fromkeys([*AT_START, RARE], 2)
    assert (await fill(start_node()))[RARE] == 6 - 2


async def test_a_class_is_stocked_for_first_and_then_a_rare_kind_blocks_none(start_node, settle):
    node = start_node()
    await node.demand.count(RARE)
    kinds = []
    for number in range(80):
        await settle()
        is_rare = node.idle.running[0][0] == RARE
        kinds.append(await node.idle.end(None if is_rare else f"seed{number}"))

    assert Counter(kinds[:40]) == {MARTHA: 20, MUNGER: 20}
    assert set(kinds[40:]) == {*AT_START, RARE}


async def test_demand_is_the_busiest_day_of_a_week(store, start_node):
    demand, now = start_node(deal_pool=0).demand, store.clock.now()

    def go_to(day):
        store.clock.now = lambda: now + day * DAY_MS

    for day, deals in enumerate([3, 2]):
        go_to(day)
        for _ in range(deals):
            await demand.count(RARE)

    peaks = []
    for day in (DAYS - 1, DAYS, DAYS + 1):
        go_to(day)
        peaks.append(await demand.peaks())
    assert peaks == [{RARE: 3}, {RARE: 2}, {}]


async def test_seeds_of_the_first_grading_are_deleted_undealt(redis, start_node, settle):
    redis.command("RPUSH", "sd:{seeds}:munger:fair", "graded the old way")
    node = start_node(deal_pool=0)
    assert await node.seeds.take(*MUNGER) is None
    await node.seeds.add(*MUNGER, "new")

    await settle()

    assert not redis.command("EXISTS", "sd:{seeds}:munger:fair")
    assert await node.dealer.seed(*MUNGER) == "new"


async def test_a_game_that_is_not_offered_is_not_stocked(start_node, fill):
    node = start_node(deal_pool=1, games=("munger",))
    await node.demand.count(RARE)

    assert {kind.game for kind in await fill(node)} == {"munger"}
