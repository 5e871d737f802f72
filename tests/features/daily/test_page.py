"""What a day's page says of its replays, on either side of the embargo's end."""

import httpx
import pytest

from samedeal.features.daily.days import date_of, day_at, end_of
from samedeal.features.registry import FEATURES
from samedeal.race.policies import DAILY
from samedeal.web.app import create_app
from tests.records.logs import NOON
from tests.support.seasons import finished

DAY = day_at(NOON)


@pytest.mark.parametrize(
    ("after_midnight_ms", "words", "linked"),
    [
        (-1, "The replays open ten minutes after midnight UTC", False),
        (300_000, "The replays open in 6 minutes", False),
        (602_999, "The replays open in 1 minute,", False),
        (613_000, "Open a run below", True),
    ],
)
async def test_the_page_offers_replays_just_when_they_open(node, after_midnight_ms, words, linked):
    [ann] = await node.players("Ann")
    [run] = await node.play(finished(ann, policy=DAILY, embargo_until=end_of(DAY)))
    node.store.clock.now = lambda: end_of(DAY) + after_midnight_ms
    app = create_app(node.services, FEATURES)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
        page = (await client.get(f"http://cards.test/daily?game=munger&day={date_of(DAY)}")).text
    assert words in page
    assert (f"/r/{run}" in page, "Open a run below" in page) == (linked, linked)
