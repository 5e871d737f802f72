import asyncio
import gzip
from base64 import b64encode
from io import BytesIO

import pytest

from samedeal.features.daily.days import day_at, end_of
from samedeal.features.daily.runs import DailyDeals
from samedeal.features.daily.seeds import AHEAD_MS
from samedeal.features.daily.storage import DailyStorage
from samedeal.features.deals.stocker import Stocker
from samedeal.hosting.backup.export import write_backup
from samedeal.protocol.api import Player
from samedeal.rules.games import GAMES
from tests.records.logs import NOON
from tests.support.seasons import open_node

ANN = Player("ann", "Ann", False)
DAY = day_at(NOON)


@pytest.fixture
async def node(redis):
    async with open_node(redis.url, deal_pool=None) as opened:
        yield opened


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

    async with open_node(redis.url, deal_pool=None) as other:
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

    await write_backup(stocked.store, file := BytesIO())

    backup = gzip.decompress(file.getvalue())
    assert b64encode(b"first-munger") in backup
    assert b64encode(b"second-munger") not in backup
    assert await stocked.services[DailyDeals].seeds.seed(DAY + 1, "munger") == "second-munger"


async def test_a_pool_of_0_prepares_nothing(redis, stocked):
    await stocked.services[DailyDeals].run("munger", ANN)
    before = await seeds_left(stocked)

    async with open_node(redis.url, deal_pool=0) as other:
        set_time(other, end_of(DAY) - 1)
        await other.services[DailyDeals].seeds.prepare()

    assert await seeds_left(stocked) == before


async def test_a_day_keeps_a_deal_of_an_earlier_grading_only_if_it_has_begun(stocked):
    storage, seeds = DailyStorage(stocked.store.database), stocked.services[DailyDeals].seeds
    await storage.offer_seed(DAY, "munger", "being played")
    await storage.reserve_seed(DAY + 1, "munger", "chosen ahead")

    assert await seeds.seed(DAY, "munger") == "being played"
    assert await seeds.seed(DAY + 1, "munger") == "first-munger"


async def test_a_player_does_not_wait_for_a_search_in_idle_time(stocked, monkeypatch):
    dailies, searching = stocked.services[DailyDeals], asyncio.Event()

    async def starved(*_):
        searching.set()
        await asyncio.Event().wait()

    await dailies.run("munger", ANN)
    monkeypatch.setattr(stocked.services[Stocker], "seed_for_later", starved)
    set_time(stocked, end_of(DAY) - 1)
    preparing = asyncio.create_task(dailies.seeds.prepare())
    await searching.wait()

    assert await dailies.seeds.seed(DAY + 1, "martha") == "first-martha"
    preparing.cancel()
    await asyncio.wait([preparing])


async def test_only_the_games_on_offer_are_prepared(redis, stocked):
    await stocked.services[DailyDeals].run("munger", ANN)
    before = await seeds_left(stocked)

    async with open_node(redis.url, deal_pool=None, games=("munger", "freecell")) as narrowed:
        set_time(narrowed, end_of(DAY) - 1)
        await narrowed.services[DailyDeals].seeds.prepare()

    assert await seeds_left(stocked) == before - 2
