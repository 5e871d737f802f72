"""The results as they were counted: with what features added to them, such as ratings.

A result is stored once, in the result log. Only the fields that counting changed are kept here.
"""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Raw, ValidationError, msgpack
from msgspec.structs import asdict, fields, replace

from samedeal.features.results.derived import CURSOR, Command, DerivedKey, DerivedStore
from samedeal.features.results.log import RESULTS, ResultLog
from samedeal.features.results.result import Rating, Result
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES

_AMENDMENTS = DerivedKey("amendments")
_COUNTED_WITHIN_S = 10
_LOOK_EVERY_S = 0.05
# Redis does nothing else during a read.
_READ_AT_ONCE = 200

_decode = msgpack.Decoder(Result).decode
_decode_amendment = msgpack.Decoder(dict[str, Raw]).decode
_DECODERS = {field.name: msgpack.Decoder(field.type) for field in fields(Result)}


class Entry(NamedTuple):
    """`result` is None if it counts for nothing, or if this release cannot show it."""

    serial: int
    race: str
    result: Result | None


def amend(serial: int, logged: Result, counted: Result) -> Iterator[Command]:
    """Stores how a result as it was counted differs from the one in the log, if it does."""
    runs = tuple(
        replace(run, before=_without_rivals(run.before), after=_without_rivals(run.after))
        for run in counted.runs
    )
    values = asdict(replace(counted, runs=runs))
    if changed := {name: value for name, value in values.items() if value != getattr(logged, name)}:
        yield "HSET", _AMENDMENTS, serial, msgpack.encode(changed)


class CountedResults:
    def __init__(self, derived: DerivedStore, results: ResultLog) -> None:
        self._derived = derived
        self._results = results

    async def by_serial(self, serials: Collection[int]) -> dict[int, Result]:
        """Leaves out those that have not been counted, and those that this release cannot show."""
        wanted, results = list(serials), {}
        for first in range(0, len(wanted), _READ_AT_ONCE):
            some = wanted[first : first + _READ_AT_ONCE]
            cursor, amendments, *found = await self._derived.read(
                ("GET", CURSOR),
                ("HMGET", _AMENDMENTS, *some),
                *(("XRANGE", RESULTS, serial, serial) for serial in some),
            )
            for serial, entries, amendment in zip(some, found, amendments, strict=True):
                is_counted = entries and serial <= int(cursor or 0)
                if is_counted and (result := _amended(entries[0][1][1], amendment)):
                    results[serial] = result
        return results

    async def stretch(self, first: int, most: int) -> tuple[list[Entry], int]:
        """The log's entries in a range of serials, and the last serial that has been counted."""
        serials = range(max(first, 1), first + most)
        cursor, amendments, found = await self._derived.read(
            ("GET", CURSOR),
            ("HMGET", _AMENDMENTS, *serials),
            ("XRANGE", RESULTS, serials[0], serials[-1]),
        )
        counted, entries = int(cursor or 0), []
        for serial, (_, (race, logged)), amendment in zip(serials, found, amendments, strict=False):
            result = _amended(logged, amendment) if serial <= counted else None
            entries.append(Entry(serial, race.decode(), result))
        return entries, counted

    async def of_race(self, race_id: str) -> Result:
        """A finished race's result. If the race has only just ended, this waits for it."""
        for _ in range(round(_COUNTED_WITHIN_S / _LOOK_EVERY_S)):
            serial = await self._results.serial(race_id)
            for result in (await self.by_serial([serial] if serial else [])).values():
                if result.race == race_id:
                    return result
            await asyncio.sleep(_LOOK_EVERY_S)
        raise Refusal.of("not_counted_yet", retry_after_ms=5000)


def _amended(logged: bytes, amendment: bytes | None) -> Result | None:
    with suppress(ValidationError):
        result = _decode(logged)
        if amendment:
            changed = _decode_amendment(amendment)
            known = changed.keys() & _DECODERS.keys()
            result = replace(result, **{key: _DECODERS[key].decode(changed[key]) for key in known})
        if result.runs and result.game in GAMES:
            return result
    return None


def _without_rivals(rating: Rating | None) -> Rating | None:
    """They are most of a provisional rating's bytes, and only the current rating needs them."""
    return rating and replace(rating, met=(), counted_against=())
