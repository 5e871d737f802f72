"""The results as they were counted: with what features added to them, such as ratings."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from msgspec import ValidationError, msgpack

from samedeal.features.results.derived import Command, DerivedKey, DerivedStore
from samedeal.features.results.log import ResultLog
from samedeal.features.results.result import Result
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES

_COUNTED = DerivedKey("results")
_COUNTED_WITHIN_S = 10
_LOOK_EVERY_S = 0.05

_decode = msgpack.Decoder(Result).decode


def store_result(serial: int, result: Result) -> Command:
    return "HSET", _COUNTED, serial, msgpack.encode(result)


class CountedResults:
    def __init__(self, derived: DerivedStore, results: ResultLog) -> None:
        self._derived = derived
        self._results = results

    async def by_serial(self, serials: Collection[int]) -> dict[int, Result]:
        """Leaves out those that have not been counted, and those that this release cannot show."""
        if not serials:
            return {}
        [found] = await self._derived.read(("HMGET", _COUNTED, *serials))
        results = {}
        for serial, stored in zip(serials, found, strict=True):
            with suppress(ValidationError):
                if stored and (result := _decode(stored)).game in GAMES:
                    results[serial] = result
        return results

    async def of_race(self, race_id: str) -> Result:
        """A finished race's result. If the race has only just ended, this waits for it."""
        for _ in range(round(_COUNTED_WITHIN_S / _LOOK_EVERY_S)):
            serial = await self._results.serial(race_id)
            for result in (await self.by_serial([serial] if serial else [])).values():
                if result.race == race_id:
                    return result
            await asyncio.sleep(_LOOK_EVERY_S)
        raise Refusal.of("not_counted_yet", retry_after_ms=5000)
