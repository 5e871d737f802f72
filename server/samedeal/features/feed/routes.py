"""The route of the feed."""

import asyncio
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request

from samedeal.features.feed.cursors import read_cursor
from samedeal.features.feed.news import ResultNews
from samedeal.features.feed.reader import FeedReader
from samedeal.protocol.results import Feed
from samedeal.web.feature import Feature
from samedeal.web.identity import check_again
from samedeal.web.slow_answers import SILENCE_S, hang_up
from samedeal.web.throttle import Throttle

MOST_RESULTS = 1000

feature = Feature(__package__, background=[ResultNews])


class FeedQuery(Struct):
    """`after` is an earlier answer's `next`, or `now`. `wait` is in seconds."""

    after: str = ""
    limit: Annotated[int, Meta(ge=1, le=MOST_RESULTS)] = 100
    wait: Annotated[int, Meta(ge=0, le=SILENCE_S)] = SILENCE_S


@feature.get("/results")
async def show_results(
    feed: FeedReader, throttle: Throttle, request: Request, viewer: str | None, query: FeedQuery
) -> Feed:
    """Finished listed races, oldest first. If there is none yet, this waits up to 20 s for one.

    With a token it includes the unlisted races that the player made or raced in.
    """
    cursor = await feed.end() if query.after == "now" else read_cursor(query.after)
    with throttle.socket(request):
        reading = asyncio.create_task(feed.read(cursor, viewer, query.limit, query.wait))
        tasks = [reading, asyncio.create_task(hang_up(request))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if not reading.done():
                return Feed([], str(cursor), more=False)
            await check_again(request)
            return reading.result()
        finally:
            for task in tasks:
                task.cancel()
