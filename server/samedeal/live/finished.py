"""Reads finished races. They never change, so each is folded once and needs no room."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from functools import partial

from msgspec import Struct

from samedeal.infra.cache import VersionedCache
from samedeal.infra.event_log import Head, Location, Tail
from samedeal.infra.keys import RaceKeys
from samedeal.infra.pacer import Pacer
from samedeal.live.entries import decode
from samedeal.live.logs import Logs
from samedeal.race.events import Event, Finished, SeatCommand
from samedeal.race.state import Race
from samedeal.race.transitions import evolve, fold
from samedeal.records.fast_forward import was_hurried
from samedeal.records.positions import Checkpoints
from samedeal.records.record import players_in

# Folding or signing a log longer than this takes a noticeable time and much memory.
LONG_LOG_EVENTS = 10_000

_CACHE_BYTES = 48 * 1024 * 1024
# Measured, and rounded up. The longest possible race must fit in the cache.
_BYTES_A_RACE, _BYTES_AN_EVENT = 10_000, 350

_EVENTS_A_SLICE = 200
_COMMANDS_A_CHECKPOINT = 50


class FinishedRace(Struct, frozen=True):
    """A race with what its readers would otherwise each work out from its log.

    `players` has everybody who took a seat, also those who left before the start.
    `hurried` has the seats of the bots that were fast-forwarded.
    """

    id: str
    head: Head
    race: Race
    events: Sequence[Event]
    players: Sequence[str]
    checkpoints: Checkpoints
    hurried: Collection[int]


class _NotFinished(Exception):
    pass


class FinishedRaceReader:
    def __init__(self, logs: Logs, pacer: Pacer) -> None:
        self._logs = logs
        self._cache = VersionedCache(_CACHE_BYTES, _size_of, pacer)
        self._pacer = pacer
        self._long_log = asyncio.Lock()

    async def find(self, keys: RaceKeys) -> FinishedRace | None:
        """None unless its log is sound and has ended. A room then reads it, or says what is wrong.

        The stored head is checked every time, because a failover can lose the end of a log.
        """
        location = await self._logs.locate(keys)
        if location.head is None:
            return None
        try:
            return await self._cache.get(
                keys.id, location.head, partial(self._load, keys, location)
            )
        except (_NotFinished, ValueError, LookupError, TypeError):
            return None

    async def _load(self, keys: RaceKeys, location: Location) -> FinishedRace:
        assert location.head
        # An archived log has ended, and its last event costs as much to read as all of it.
        if not (location.archived or isinstance(await self._logs.last_event(keys), Finished)):
            raise _NotFinished
        is_long = int(location.head.partition(b":")[0]) > LONG_LOG_EVENTS
        async with self._long_log if is_long else nullcontext():
            tail = await self._logs.catch_up(keys, Head())
            # The log may have changed between these reads, by an append or by a failover.
            if bytes(tail.head) != location.head or not isinstance(
                decode(tail.entries[-1]), Finished
            ):
                raise _NotFinished
            return await self._fold(keys.id, tail)

    async def _fold(self, race_id: str, tail: Tail) -> FinishedRace:
        # Each entry is freed as it is decoded, so that a long log is not in memory twice.
        entries = tail.entries
        entries.reverse()
        events = [decode(entries.pop()), decode(entries.pop())]
        race, checkpoints = fold(events), defaultdict(list)
        while entries:
            event = decode(entries.pop())
            race = evolve(race, event)
            events.append(event)
            if isinstance(event, SeatCommand) and event.n % _COMMANDS_A_CHECKPOINT == 0:
                checkpoints[event.seat].append(race.seats[event.seat])
            if event.seq % _EVENTS_A_SLICE == 0:
                await self._pacer.wait()
        players, hurried = [*players_in(events)], await self._hurried_seats(race)
        return FinishedRace(race_id, tail.head, race, events, players, checkpoints, hurried)

    async def _hurried_seats(self, race: Race) -> set[int]:
        """Each bot's run is played again, so other tasks run between them."""
        hurried = set()
        for number in (number for number, seat in race.seats.items() if seat.level):
            await self._pacer.wait()
            if was_hurried(race, number):
                hurried.add(number)
        return hurried


def _size_of(finished: FinishedRace) -> int:
    return _BYTES_A_RACE + _BYTES_AN_EVENT * (
        len(finished.events) + len(finished.race.dealt.opening)
    )
