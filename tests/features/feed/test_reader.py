"""Who gets which results, in what order, and how a request waits."""

import asyncio

import pytest

from samedeal.features.archive.moves import Mover
from samedeal.features.feed import reader
from samedeal.features.feed.cursors import START, cursor_at, read_cursor
from samedeal.features.feed.news import ResultNews
from samedeal.features.feed.reader import FeedReader
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.derived import COUNTED_CHANNEL
from samedeal.features.results.rebuild import rebuild_results
from samedeal.features.results.result import Result, Run
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.live.unlisted import set_unlisted
from samedeal.protocol.errors import Refusal
from tests.support.clients import PATIENCE_S, eventually
from tests.support.seasons import MATCH, finished, open_node, put


async def read(node, after="", viewer=None, limit=100, wait_s=0):
    return await node.services[FeedReader].read(read_cursor(after), viewer, limit, wait_s)


def races_in(feed):
    return [each.race for each in feed.results]


async def add_results(node, *listed):
    """Without logs, which the feed must not need."""
    runs = (Run(0, "ann", False, None, 1, "stopped", 0, 0, 0, False),)
    terms = (False, False, None, runs)
    results = [
        Result(new_id(), 0, "munger", "friendly", each, *terms, creator="") for each in listed
    ]
    await node.results.append(results)
    await node.recorder.count()
    return [each.race for each in results if each.listed]


@pytest.fixture
async def listening(node, redis):
    """The node, once it has subscribed."""
    news = node.services[ResultNews]
    running = asyncio.create_task(news.run())
    await news.wait(news.coming)
    assert redis.command("PUBSUB", "SHARDNUMSUB", COUNTED_CHANNEL)[1] == 1
    yield node
    running.cancel()
    await asyncio.wait([running])


async def waiting(node, count, **terms):
    """Requests that have found nothing, and wait."""
    news, waits = node.services[ResultNews], []
    wait = news.wait
    news.wait = lambda coming: waits.append(coming) or wait(coming)
    requests = asyncio.gather(*(read(node, wait_s=PATIENCE_S, **terms) for _ in range(count)))
    await eventually(lambda: asyncio.sleep(0, len(waits) >= count))
    return requests


@pytest.mark.parametrize("limit", [1, 7, 1000])
async def test_pages_miss_and_repeat_nothing(node, monkeypatch, limit):
    monkeypatch.setattr(reader, "_SCANNED_AT_ONCE", 10)
    listed = await add_results(node, *(number % 3 == 0 for number in range(65)))

    pages = [await read(node, limit=limit)]
    while pages[-1].more:
        pages.append(await read(node, pages[-1].next, limit=limit))

    assert [race for page in pages for race in races_in(page)] == listed
    assert max(len(page.results) for page in pages) == min(limit, len(listed))
    assert races_in(await read(node, pages[0].results[0].cursor)) == listed[1:]
    assert pages[-1].next == str(await node.services[FeedReader].end())


async def test_a_long_hidden_stretch_is_crossed_in_bounded_steps_without_waiting(node, monkeypatch):
    monkeypatch.setattr(reader, "MOST_SCANNED", 200)
    listed = await add_results(node, *[False] * 250, True)

    first = await read(node, wait_s=10 * PATIENCE_S)

    assert (first.results, first.more, read_cursor(first.next).serial) == ([], True, 200)
    assert races_in(await read(node, first.next)) == listed


async def test_an_unlisted_race_is_for_its_racers_and_its_creator(node):
    ann, bob, cy, dee = await node.players("Ann Bob Cy Dee")
    public, private, taken_off = await node.play(
        finished(ann, bob, listed=True),
        finished(ann, bob, creator=cy),
        finished(ann, bob, creator=cy, listed=True),
    )
    await set_unlisted(node.store.database, taken_off, True)

    for viewer in (ann, bob, cy):
        shown = [(each.race, each.listed) for each in (await read(node, viewer=viewer)).results]
        assert shown == [(public, True), (private, False), (taken_off, False)]
    for viewer in (dee, None):
        assert races_in(await read(node, viewer=viewer)) == [public]


async def test_a_row_has_todays_names_and_the_ratings(node):
    ann, bob = await node.players("Ann Bob")
    [race] = await node.play(finished(ann, bob, won_in_ms=90_000, **MATCH))
    await node.store.players.rename(ann, "Anna")
    await node.store.players.erase(bob)

    [row] = (await read(node)).results

    assert (row.url, row.game, row.title, row.rated) == (
        f"/r/{race}",
        "munger",
        "Quick match",
        True,
    )
    assert [(each.place, each.name, each.rating, each.change) for each in row.standings] == [
        (1, "Anna", 1595, 95),
        (2, "Former player", 1405, -95),
    ]
    assert row.standings[0].time_ms == 90_000


async def test_cursors_outlast_the_archive_and_a_rebuild(redis, tmp_path):
    async with open_node(redis.url, archive=str(tmp_path / "archive")) as node:
        races = await node.play(*(finished("a", "b", **MATCH) for _ in range(3)))
        before = await read(node)
        for race in races:
            await Mover(node.store).move(RaceKeys(race))
        await rebuild_results(node.store, EXTENSIONS)
    async with open_node(redis.url) as without_archive:
        assert await read(without_archive) == before
        assert races_in(await read(without_archive, before.results[0].cursor)) == races[1:]


async def test_a_result_that_is_not_counted_yet_is_not_passed(node):
    race = await put(node.store, finished("a", listed=True))
    await node.recorder.record(race)
    assert (await read(node)).next == str(START)
    await node.recorder.count()
    assert races_in(await read(node)) == [race]


async def test_a_cursor_from_other_results_is_refused(node):
    [race] = await add_results(node, True)
    for cursor in (cursor_at(1, "another race"), cursor_at(2, race), cursor_at(10**11, race)):
        with pytest.raises(Refusal) as refused:
            await read(node, str(cursor))
        assert refused.value.reason == "unknown_cursor"


async def test_a_crowd_is_woken_by_another_node_and_shares_its_reads(listening, redis):
    requests = await waiting(listening, 200)
    redis.command("CONFIG", "RESETSTAT")

    async with open_node(redis.url) as other:
        await add_results(other, False)
        listed = await add_results(other, True)

    assert [races_in(feed) for feed in await requests] == [listed] * 200
    assert redis.command("INFO", "commandstats")["cmdstat_evalsha"]["calls"] < 40


async def test_a_wait_ends_empty_when_its_time_is_up_or_the_server_stops(listening):
    assert (await read(listening, wait_s=0.01)).results == []
    requests = await waiting(listening, 1)
    listening.stopping.set()
    async with asyncio.timeout(PATIENCE_S / 2):
        [feed] = await requests
    assert (feed.results, feed.next, feed.more) == ([], str(START), False)
