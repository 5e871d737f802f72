"""What a series needs to know of each race, at a cost that does not grow with the race's log."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from cachetools import LRUCache
from msgspec import Struct
from msgspec.structs import replace

from samedeal.infra.keys import RaceKeys
from samedeal.live.entries import decode
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace, race_keys
from samedeal.protocol.errors import Refusal
from samedeal.protocol.views import RaceStatus
from samedeal.race.events import Cancelled, Finished, Placing, Series
from samedeal.race.series import next_tally, series_winner
from samedeal.race.state import Race
from samedeal.race.transitions import fold

_CACHE_BYTES = 8 * 1024 * 1024
# Measured, and rounded up. The longest series of the fullest races must fit in the cache.
_BYTES_A_RACE, _BYTES_A_PLAYER = 1200, 200
_UNREADABLE = (
    "race_unreadable",
    "needs_newer_version",
    "archive_copy_missing",
    "archive_copy_damaged",
)


class Summary(Struct, frozen=True, kw_only=True):
    """It holds no card, and no name, since names change. `tally` counts this race too.

    `series` is None for a race on its own, and for a rematch from before logs named their series.
    """

    id: str
    game: str
    status: RaceStatus
    series: Series | None
    players: tuple[str, ...]
    placings: tuple[Placing, ...]
    tally: Mapping[str, int]
    series_winner: str | None
    replaced_by: str | None


class Unreadable(Struct, frozen=True):
    id: str
    refusal: Refusal


class Summaries:
    """It has a cache of its own, so a long series evicts no race that is being replayed."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._logs = hub.store.logs
        self._ended = LRUCache[tuple[str, bytes], Summary](_CACHE_BYTES, _size_of)

    async def read(self, race_id: str) -> tuple[Summary | Unreadable | None, str | None]:
        """The race, unless it is gone, and the id of the race that it links to."""
        keys = race_keys(race_id)
        head, link = await asyncio.gather(self._logs.stored_head(keys), self._logs.rematch_of(keys))
        return await self._summary(keys, head) if head else None, link

    async def _summary(self, keys: RaceKeys, head: bytes) -> Summary | Unreadable | None:
        if summary := self._ended.get((keys.id, head)):
            return summary
        try:
            if ended := await self._from_both_ends(keys, head):
                summary = self._ended[keys.id, head] = _summarize(keys.id, ended)
            return summary or _summarize(keys.id, await self._hub.race(keys.id))
        except NoSuchRace:
            return None
        except Refusal as refusal:
            if refusal.reason not in _UNREADABLE:
                raise
            return Unreadable(keys.id, refusal)

    async def _from_both_ends(self, keys: RaceKeys, head: bytes) -> Race | None:
        """The race's opening with its outcome. None if it goes on, or if a room must judge it."""
        entries = await self._logs.both_ends(keys, first=2)
        with suppress(ValueError, LookupError, TypeError):
            *events, end = map(decode, entries)
            if not head.startswith(b"%d:" % end.seq):
                return None
            if isinstance(end, Finished):
                return replace(fold(events), status="finished", standings=end.standings)
            if isinstance(end, Cancelled):
                return replace(fold(events), status="cancelled", cancelled=end)
        return None


def _summarize(race_id: str, race: Race) -> Summary:
    return Summary(
        id=race_id,
        game=race.created.game,
        status=race.status,
        series=race.created.series,
        players=tuple(each.player for each in race.standings) or tuple(race.seat_of),
        placings=race.standings,
        tally=next_tally(race),
        series_winner=series_winner(race),
        replaced_by=race.cancelled.replaced_by if race.cancelled else None,
    )


def _size_of(summary: Summary) -> int:
    return _BYTES_A_RACE + _BYTES_A_PLAYER * (len(summary.placings) + len(summary.tally))
