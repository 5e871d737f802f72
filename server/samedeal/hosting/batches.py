"""Work on more of Redis than one round trip should carry."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator
from itertools import islice
from typing import Any

from samedeal.infra.redis.database import Database

PAGE = 500
_AT_ONCE = 32


async def in_batches(jobs: Iterator[Awaitable[object]]) -> None:
    """A batch shares one wait for the disk. A failure is raised once its whole batch has ended."""
    while batch := list(islice(jobs, _AT_ONCE)):
        for result in await asyncio.gather(*batch, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result


async def stream_pages(database: Database, key: str, last: bytes = b"+") -> AsyncIterator[Any]:
    """A stream's entries up to the id `last`, each as its id and its fields."""
    after = b"-"
    while page := await database.call("XRANGE", key, after, last, "COUNT", PAGE):
        yield page
        if len(page) < PAGE:
            return
        after = b"(" + page[-1][0]
