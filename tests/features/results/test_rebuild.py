import asyncio

import pytest

from samedeal.features.ratings.rankings import by_rating
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.log import SERIALS
from samedeal.features.results.rebuild import rebuild_results
from samedeal.features.results.verifier import result_of
from samedeal.infra.keys import RaceKeys
from samedeal.protocol.settings import Settings
from samedeal.race.policies import DAILY
from tests.records.logs import NOON, Log
from tests.support.seasons import MATCH, derived, finished, open_node, put, season
from tests.support.servers import samedeal


@pytest.fixture
async def players(node):
    players = await node.players("Ann Bob Cy Dee")
    daily = finished(players[0], policy=DAILY, embargo_until=NOON + 43_200_000, later_ms=3_000_000)
    await node.play(*season(players, 30), daily)
    return players


async def delete(store, pattern):
    async for key in store.database.scan(pattern):
        await store.database.call("DEL", key)


async def test_a_rebuild_derives_the_very_same_tables(node, players):
    before, steps = await derived(node.store), []
    await put(node.store, Log(Settings("munger")))
    report = await rebuild_results(node.store, EXTENSIONS, lambda *step: steps.append(step))
    assert (report.counted, report.found, report.invalid) == (31, 0, {})
    assert steps == [(0, 31), (25, 31), (31, 31)]
    assert await derived(node.store) == before


async def test_it_repairs_tables_that_are_damaged_and_an_index_that_is_lost(node, players):
    before = await derived(node.store)
    await delete(node.store, "sd:{league}:t2:0:listed:*")
    await node.store.database.call("ZADD", "sd:{league}:t2:0:ratings:munger", 1, "intruder")
    await node.store.database.call("DEL", SERIALS)
    await rebuild_results(node.store, EXTENSIONS)
    assert await derived(node.store) == before
    [last] = await node.results.after(30, 1)
    assert await node.results.serial(last.race) == 31


async def test_without_the_results_it_counts_the_logs_in_the_order_they_ended(node):
    pairs = ["ab", "bc", "ca", "ac", "ba", "ab"]
    await node.play(*(finished(*pair, later_ms=1000 * n, **MATCH) for n, pair in enumerate(pairs)))
    before = await derived(node.store)
    await delete(node.store, "sd:{league}:*")
    assert (await rebuild_results(node.store, EXTENSIONS)).found == len(pairs)
    assert await derived(node.store) == before


async def test_it_believes_the_logs_and_not_the_results(node):
    ann, bob = await node.players("Ann Bob")
    race_id = await put(node.store, finished(ann, bob, **MATCH))
    await node.results.append([result_of(race_id, finished(bob, ann, **MATCH).race)])
    await node.score()

    async def order():
        return [row.name for row in await node.leaderboards.top(by_rating("munger"), 2)]

    assert await order() == ["Bob", "Ann"]
    await rebuild_results(node.store, EXTENSIONS)
    assert await order() == ["Ann", "Bob"]


async def test_a_race_whose_log_is_gone_is_reported_and_left_out(redis, node):
    lost, _ = await node.play(finished("a", "b", **MATCH), finished("c", "d", **MATCH))
    await node.store.database.call("DEL", RaceKeys(lost).log, RaceKeys(lost).head)
    done = await asyncio.to_thread(samedeal, "rebuild", "--redis-url", redis.url)
    assert done.returncode == 1
    assert done.stderr == f"Race {lost} does not count. Its log is missing.\n"
    assert done.stdout == "Rebuilt. Finished races: 1.\n"
    assert (await derived(node.store))["ratings:munger"][::2] == [b"c", b"d"]


async def test_boards_stay_whole_and_take_new_results_during_rebuilds(redis, node, players):
    async def races_on_the_board():
        rows = await node.leaderboards.top(by_rating("munger"), 10)
        return sum(row.run.after.races for row in rows)

    expected = await races_on_the_board()
    async with open_node(redis.url) as one, open_node(redis.url) as other:
        rebuilds = asyncio.gather(
            rebuild_results(one.store, EXTENSIONS), rebuild_results(other.store, EXTENSIONS)
        )
        while not rebuilds.done():
            await node.play(finished(*players[:2], **MATCH))
            expected += 2
            assert await races_on_the_board() == expected
        await rebuilds
    assert await races_on_the_board() == expected
    beside_live_results = await derived(node.store)
    await rebuild_results(node.store, EXTENSIONS)
    assert await derived(node.store) == beside_live_results


async def test_a_rebuild_that_dies_changes_nothing_and_is_cleared_by_the_next(node, players):
    before = await derived(node.store)
    board = await node.leaderboards.top(by_rating("munger"), 10)

    def die_halfway(done, _):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        await rebuild_results(node.store, EXTENSIONS, die_halfway)
    assert await node.leaderboards.top(by_rating("munger"), 10) == board
    await rebuild_results(node.store, EXTENSIONS)
    assert await derived(node.store) == before


async def test_a_server_follows_a_redis_that_went_back_to_an_earlier_generation(node, players):
    await rebuild_results(node.store, EXTENSIONS)
    board = await node.leaderboards.top(by_rating("munger"), 10)
    await delete(node.store, "sd:{league}:t2:*")
    await node.score()
    assert await node.leaderboards.top(by_rating("munger"), 10) == board


async def test_the_command_runs_beside_a_server(server, api, backstage):
    await backstage.play(finished(*await backstage.players("Ann Bob"), **MATCH))
    before = (await api.get("/leaderboard?game=munger")).json()
    done = await asyncio.to_thread(samedeal, "rebuild", *server.storage)
    assert done.stdout.startswith("Rebuilt. Finished races: "), done.stderr
    assert (await api.get("/leaderboard?game=munger")).json() == before
