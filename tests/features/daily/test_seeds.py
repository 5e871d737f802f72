import asyncio
import gzip
from base64 import b64encode
from io import BytesIO

import pytest

from samedeal.features.daily.days import day_at, end_of
from samedeal.features.daily.runs import DailyDeals
from samedeal.features.daily.seeds import AHEAD_MS
from samedeal.features.daily.storage import DailyStorage
from samedeal.hosting.backup.export import write_backup
from samedeal.protocol.api import Player
from samedeal.rules.games import GAMES
from tests.records.logs import NOON
from tests.support.seasons import open_node

ANN = Player("ann", "Ann", False)
DAY = day_at(NOON)


def set_time(node, at):
    node.store.clock.now = lambda: at


async def seeds_left(node):
    return sum([await node.seeds.count(game, "fair") for game in GAMES])


@pytest.fixture
async def stocked(node):
    """At noon, with three seeds for each game, so that a search shows as a seed taken."""
    set_time(node, NOON)
    for game in GAMES:
        for which in ("first", "second", "third"):
            await node.seeds.add(game, "fair", f"{which}-{game}")
    return node


async def test_a_crowd_on_two_nodes_searches_once(redis, stocked):
    before = await seeds_left(stocked)
    async with open_node(redis.url) as other:
        asks = [
            each.services[DailyDeals].seeds.seed(DAY, "munger") for each in (stocked, other) * 100
        ]

        assert set(await asyncio.gather(*asks)) == {"first-munger"}
    assert await seeds_left(stocked) == before - 1


async def test_a_search_whose_process_died_is_taken_over(redis, stocked):
    assert await DailyStorage(stocked.store.database).search_lease(DAY, "munger").take()
    [lease] = redis.command("KEYS", "*search*")
    asking = asyncio.create_task(stocked.services[DailyDeals].seeds.seed(DAY, "munger"))

    assert not (await asyncio.wait([asking], timeout=0.3))[0]
    redis.command("PEXPIRE", lease, 1)
    assert await asking == "first-munger"


async def test_tomorrows_deals_are_found_once_in_the_last_hour(redis, stocked):
    dailies = stocked.services[DailyDeals]
    await dailies.run("munger", ANN)
    before = await seeds_left(stocked)

    set_time(stocked, end_of(DAY) - AHEAD_MS - 1)
    await dailies.seeds.prepare()
    assert await seeds_left(stocked) == before

    async with open_node(redis.url) as other:
        for each in (stocked, other):
            set_time(each, end_of(DAY) - AHEAD_MS)
        await asyncio.gather(dailies.seeds.prepare(), other.services[DailyDeals].seeds.prepare())
    set_time(stocked, end_of(DAY))
    run = await stocked.hub.race(await dailies.run("munger", ANN))

    assert run.dealt.seed == "second-munger"
    assert await seeds_left(stocked) == before - len(GAMES)


async def test_a_day_without_a_daily_run_prepares_nothing(stocked):
    dailies = stocked.services[DailyDeals]
    await dailies.run("munger", ANN)
    set_time(stocked, end_of(DAY) - 1)
    await dailies.seeds.prepare()
    before = await seeds_left(stocked)

    set_time(stocked, end_of(DAY + 1) - 1)
    await dailies.seeds.prepare()

    assert await seeds_left(stocked) == before


async def test_a_backup_holds_todays_deal_and_not_tomorrows(stocked):
    await stocked.services[DailyDeals].run("munger", ANN)
    set_time(stocked, end_of(DAY) - 1)
    await stocked.services[DailyDeals].seeds.prepare()
    tomorrows = await DailyStorage(stocked.store.database).reserved_seed(DAY + 1, "munger")

    await write_backup(stocked.store, file := BytesIO())

    backup = gzip.decompress(file.getvalue())
    assert b64encode(b"first-munger") in backup
    assert b64encode(tomorrows.encode()) not in backup
