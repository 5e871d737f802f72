"""Work on more of Redis than one round trip should carry."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import closing
from itertools import islice
from typing import Any, TypeVar

from samedeal.hosting.progress import with_progress
from samedeal.infra.redis.database import Database

Found = TypeVar("Found")

PAGE = 500
_AT_ONCE = 32


async def in_batches(jobs: Iterator[Awaitable[object]]) -> None:
    """A batch shares one wait for the disk. A failure is raised once its whole batch has ended."""
    while batch := list(islice(jobs, _AT_ONCE)):
        for result in await asyncio.gather(*batch, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result


async def visit_each(
    stage: str, names: Collection[str], visit: Callable[[str], Awaitable[Found | None]]
) -> dict[str, Found]:
    """In batches, with a progress bar. Returns what the visits found, sorted by name."""
    found: dict[str, Found] = {}

    async def note(name: str) -> None:
        if (finding := await visit(name)) is not None:
            found[name] = finding

    with closing(with_progress(stage, names)) as each_name:
        await in_batches(map(note, each_name))
    return {name: found[name] for name in sorted(found)}


async def stream_pages(database: Database, key: str, last: bytes = b"+") -> AsyncIterator[Any]:
    """A stream's entries up to the id `last`, each as its id and its fields."""
    after = b"-"
    while page := await database.call("XRANGE", key, after, last, "COUNT", PAGE):
        yield page
        if len(page) < PAGE:
            return
        after = b"(" + page[-1][0]
