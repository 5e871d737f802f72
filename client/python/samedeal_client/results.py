"""Follows a server's feed of finished races."""

from collections.abc import AsyncIterator
from urllib.parse import urlencode

from samedeal.protocol.results import Feed, FeedResult
from samedeal_client.http import Http


async def follow_results(http: Http, after: str | None, wait: bool) -> AsyncIterator[FeedResult]:
    # The first request does not wait. So "now" is a cursor before any request is sent again.
    query = {"after": after or "", "wait": "0"}
    while True:
        feed = http.decode(await http.request("GET", f"/results?{urlencode(query)}"), Feed)
        for result in feed.results:
            yield result
        if not (wait or feed.more):
            return
        query = {"after": feed.next} if wait else query | {"after": feed.next}
