"""Finds a series by following its rematch links."""

import asyncio
from collections.abc import Iterator

from samedeal.features.series.reports import players_of, report
from samedeal.features.series.summaries import Summaries, Summary, Unreadable
from samedeal.infra.clock import DAY_MS
from samedeal.infra.event_log import Effect
from samedeal.infra.keys import RaceKeys, is_id
from samedeal.infra.players import BOTS
from samedeal.infra.semaphores import Semaphores
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import RACES_A_SERIES
from samedeal.protocol.names import server_bot_name
from samedeal.protocol.series import SeriesReport
from samedeal.race.state import Race

COST_IN_REQUESTS = 5
REPLACED_LINK_MS = 366 * DAY_MS


def link_replacement(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    """A replaced lobby's log expires, but its id may have been shared as its series'."""
    if race.cancelled and race.cancelled.replaced_by and race.series.first is None:
        yield "SET", keys.successor, race.cancelled.replaced_by, "PX", REPLACED_LINK_MS


class SeriesReader:
    """A read asks Redis about one race at a time, so that moves go between."""

    def __init__(self, store: Store, summaries: Summaries) -> None:
        self._store = store
        self._summaries = summaries
        self._reading = Semaphores(1)
        self._next_read: dict[str, asyncio.Task[SeriesReport]] = {}

    async def id_of(self, race_id: str) -> str:
        return _series_of(await self._standing_for(race_id))

    async def read(self, race_id: str) -> SeriesReport:
        """The series of any of its races. A crowd shares a read that began after they all asked."""
        first = await self.id_of(race_id)
        if (read := self._next_read.get(first)) is None:
            read = self._next_read[first] = asyncio.create_task(self._read_in_turn(first))
            # Asyncio logs an error that nobody retrieves, as when every caller has gone.
            read.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(read)

    async def latest(self, race_id: str) -> tuple[str, bool]:
        """The last race that follows from this one, in any series, and whether it is the last.

        It gives up after as many races as a series may have, so that no request is endless.
        """
        start = await self._standing_for(race_id)
        races = await self._races_from(start.id)
        return (races or [start])[-1].id, len(races) <= RACES_A_SERIES

    async def _read_in_turn(self, first: str) -> SeriesReport:
        async with self._reading[first]:
            del self._next_read[first]
            races = await self._races_from(first, one_series=True)
            following = None
            if len(races) > RACES_A_SERIES or (races[1:] and _begins_series(races[-1])):
                following = _series_of(races.pop())
            players = players_of(races)
            names, bots = await asyncio.gather(
                self._store.players.names(players), self._bots_among(players)
            )
            return report(races, following, names, bots)

    async def _standing_for(self, race_id: str) -> Summary | Unreadable:
        """The race, or the one that has taken its place."""
        if not (is_id(race_id) and (races := await self._races_from(race_id, most=1))):
            raise Refusal.of("no_such_series")
        [race] = races
        if isinstance(race, Summary) and race.status == "cancelled" and race.series:
            # The race before, and then the rematch that stands now, if there is one.
            races += await self._races_from(race.series.previous, most=2)
        return races[-1]

    async def _races_from(
        self, race_id: str | None, one_series: bool = False, most: int = RACES_A_SERIES + 1
    ) -> list[Summary | Unreadable]:
        """Without races that are gone, replaced lobbies and cancelled rematches.

        With `one_series`, it stops at the first race of the next series.
        """
        races: list[Summary | Unreadable] = []
        while race_id and len(races) < most:
            race, race_id = await self._summaries.read(race_id)
            if isinstance(race, Summary) and race.status == "cancelled":
                race_id = race.replaced_by
                if race_id or races:
                    continue
            if race:
                races.append(race)
                if one_series and races[1:] and _begins_series(race):
                    break
        return races

    async def _bots_among(self, players: list[str]) -> set[str]:
        flags = await self._store.database.call("SMISMEMBER", BOTS, *players) if players else []
        return {
            each for each, bot in zip(players, flags, strict=True) if bot or server_bot_name(each)
        }


def _begins_series(rematch: Summary | Unreadable) -> bool:
    """A rematch that does not name its series is from before a series could end."""
    return isinstance(rematch, Summary) and rematch.series is not None and not rematch.series.first


def _series_of(race: Summary | Unreadable) -> str:
    return (isinstance(race, Summary) and race.series and race.series.first) or race.id
