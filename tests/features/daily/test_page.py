"""What a day's page says of its runs, and of its replays on either side of the embargo's end."""

import httpx
import pytest

from samedeal.features.daily.days import date_of, day_at, end_of
from samedeal.features.daily.runs import DailyDeals
from samedeal.features.registry import FEATURES
from samedeal.protocol.settings import Settings
from samedeal.race.commands import Interrupt
from samedeal.race.policies import DAILY
from samedeal.web.app import create_app
from tests.records.logs import NOON, Log
from tests.support.deals import winnable
from tests.support.seasons import finished

DAY = day_at(NOON)


async def days_page(node):
    app = create_app(node.services, FEATURES)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
        return (await client.get(f"http://cards.test/daily?game=munger&day={date_of(DAY)}")).text


@pytest.mark.parametrize(
    ("after_midnight_ms", "words", "linked"),
    [
        (-1, "The replays open 10 minutes after midnight UTC", False),
        (300_000, "The replays open in 6 minutes", False),
        (612_999, "The replays open in 1 minute,", False),
        (613_000, "Open a run below", True),
    ],
)
async def test_the_page_offers_replays_just_when_they_open(node, after_midnight_ms, words, linked):
    [ann] = await node.players("Ann")
    [run] = await node.play(finished(ann, policy=DAILY, embargo_until=end_of(DAY)))
    node.store.clock.now = lambda: end_of(DAY) + after_midnight_ms
    page = await days_page(node)
    assert words in page
    assert (f"/r/{run}" in page, "Open a run below" in page) == (linked, linked)


async def test_the_board_ranks_by_net_time_and_shows_lag_and_outages(node):
    ann, bob = await node.players("Ann Bob")
    seed, line = winnable("munger")
    slow, quick = [
        Log(Settings("munger", seats=1), seed, policy=DAILY, embargo_until=end_of(DAY))
        for _ in range(2)
    ]
    quick.start(bob)
    quick.play(bob, *line, pause=1000)
    slow.start(ann)
    slow.play(ann, *line[:-1], pause=1000, round_trip_ms=100)
    slow.do(None, Interrupt(((slow.now - 8200, slow.now),)))
    slow.play(ann, line[-1], pause=2000)
    await node.play(quick, slow)
    lag_ms = slow.seat(ann).lag_ms

    board = await node.services[DailyDeals].board("munger", DAY, None, 10, "")
    page = await days_page(node)

    rows = [(run.name, run.lag_ms, run.outage_ms) for run in board.players]
    assert rows == [("Ann", lag_ms, 8200), ("Bob", 0, 0)]
    assert page.count("with an outage") == page.count("with an outage of 8 s") == 1
    assert f"after {lag_ms / 1000} s for lag" in page
