"""Finds the results after a cursor that a caller may see, and waits for them if there are none."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

from samedeal.features.feed.cursors import START, Cursor, cursor_at
from samedeal.features.feed.news import ResultNews
from samedeal.features.feed.rows import row_of
from samedeal.features.feed.stretches import Item, Stretch, Stretches
from samedeal.features.results.log import ResultLog
from samedeal.infra.pacer import Pacer
from samedeal.live.store import Store
from samedeal.protocol.results import Feed
from samedeal.web.services import Stopping

# One request looks at no more results than this, however few of them its caller may see.
MOST_SCANNED = 5000

_SCANNED_AT_ONCE = 200

T = TypeVar("T")


class FeedReader:
    def __init__(
        self,
        stretches: Stretches,
        log: ResultLog,
        news: ResultNews,
        store: Store,
        stopping: Stopping,
    ) -> None:
        self._stretches = stretches
        self._log = log
        self._news = news
        self._players = store.players
        self._stopping = stopping
        self._pacer = Pacer(store.database)
        self._reading: dict[Hashable, asyncio.Future[Any]] = {}

    async def end(self) -> Cursor:
        """The cursor after every race that has a result now."""
        latest = await self._log.latest()
        return cursor_at(*latest) if latest else START

    async def read(self, cursor: Cursor, viewer: str | None, limit: int, wait_s: float) -> Feed:
        give_up_at = asyncio.get_running_loop().time() + wait_s
        while True:
            coming = self._news.coming
            items, cursor, more = await self._scan(cursor, viewer, limit)
            if items or more or not await self._wait(coming, give_up_at):
                break
        racers = frozenset(run.player for item in items for run in item.result.runs)
        names = await self._shared(self._players.names, racers)
        # Hundreds of waiters that all wrote their answers at once would stall the loop.
        await self._pacer.wait()
        return Feed([row_of(item, names) for item in items], str(cursor), more)

    async def _scan(self, cursor: Cursor, viewer: str | None, limit: int) -> Stretch:
        found: list[Item] = []
        for _ in range(MOST_SCANNED // _SCANNED_AT_ONCE):
            items, cursor, more = await self._shared(
                self._stretches.after, cursor, _SCANNED_AT_ONCE
            )
            found += (each for each in items if each.result.listed or each.is_own(viewer))
            if len(found) > limit:
                return Stretch(found[:limit], found[limit - 1].cursor, more=True)
            if len(found) == limit or not more:
                break
        return Stretch(found, cursor, more)

    async def _wait(self, coming: asyncio.Event, give_up_at: float) -> bool:
        """Whether to look again."""
        if not self._stopping.is_set() and asyncio.get_running_loop().time() < give_up_at:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(give_up_at):
                    await self._news.wait(coming)
                return True
        return False

    async def _shared(self, read: Callable[..., Awaitable[T]], *arguments: Hashable) -> T:
        """Those who ask the same at once share one read, unless news has come since it began."""
        key = (self._news.coming, read, arguments)
        if (reading := self._reading.get(key)) is None:
            reading = self._reading[key] = asyncio.ensure_future(read(*arguments))
            reading.add_done_callback(lambda done: self._forget(key))
        result: T = await asyncio.shield(reading)
        return result

    def _forget(self, key: Hashable) -> None:
        # Asyncio logs an error that nobody retrieves, as when every caller has gone.
        if not (reading := self._reading.pop(key)).cancelled():
            reading.exception()
