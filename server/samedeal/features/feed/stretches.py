"""Reads a stretch of the result log, with all that decides who may see each race."""

import asyncio
from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from samedeal.features.feed.cursors import START, Cursor, cursor_at
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.result import Result
from samedeal.features.tournaments.directory import read_briefs
from samedeal.features.tournaments.index import Brief
from samedeal.live.store import Store
from samedeal.live.unlisted import unlisted_among
from samedeal.protocol.errors import Refusal


class Item(NamedTuple):
    serial: int
    result: Result
    tournament: Brief | None

    @property
    def cursor(self) -> Cursor:
        return cursor_at(self.serial, self.result.race)

    def is_own(self, viewer: str | None) -> bool:
        """Whether the viewer raced in it or made it. An organiser makes a tournament's races."""
        maker = self.tournament.organiser if self.tournament else self.result.creator
        return viewer is not None and (viewer == maker or self.result.has_racer(viewer))


class Stretch(NamedTuple):
    """`more` says that counted results follow its `end`."""

    items: list[Item]
    end: Cursor
    more: bool


class Stretches:
    def __init__(self, results: CountedResults, store: Store) -> None:
        self._results = results
        self._store = store

    async def after(self, cursor: Cursor, most: int) -> Stretch:
        """Raises `Refusal` if the log has no such place."""
        # The cursor's own entry is read with the others, so that no failover comes between them.
        entries, counted = await self._results.stretch(cursor.serial, most + 1)
        if cursor != START and not (entries and cursor_at(*entries[0][:2]) == cursor):
            raise Refusal.of("unknown_cursor")
        entries = [each for each in entries if cursor.serial < each.serial <= counted]
        if not entries:
            return Stretch([], cursor, more=False)
        results = {each.serial: each.result for each in entries if each.result}
        last = entries[-1]
        end = cursor_at(last.serial, last.race)
        return Stretch(await self._items(results), end, more=last.serial < counted)

    async def _items(self, results: Mapping[int, Result]) -> list[Item]:
        listed = [each.race for each in results.values() if each.listed]
        unlisted, briefs = await asyncio.gather(
            unlisted_among(self._store.database, listed), self._briefs(results.values())
        )
        return [
            Item(
                serial,
                replace(result, listed=False) if result.race in unlisted else result,
                briefs.get(result.tournament or ""),
            )
            for serial, result in results.items()
        ]

    async def _briefs(self, results: Collection[Result]) -> dict[str, Brief]:
        ids = {each.tournament for each in results if each.tournament}
        return {brief.id: brief for brief in await read_briefs(self._store, ids)}
