"""Works out a finished race's merits once for all its readers."""

from functools import partial

from msgspec import json

from samedeal.infra.cache import VersionedCache
from samedeal.infra.pacer import Pacer
from samedeal.live.finished import FinishedRace
from samedeal.race.state import Race
from samedeal.records.merits import merits_of_seat, numbered

# The longest possible race's merits take under 1 MB.
_CACHE_BYTES = 4 * 1024 * 1024


class MeritsCache:
    def __init__(self, pacer: Pacer) -> None:
        self._cache = VersionedCache[bytes](_CACHE_BYTES, len, pacer)
        self._pacer = pacer

    async def encoded(self, finished: FinishedRace) -> bytes:
        build = partial(self._build, finished.race)
        return await self._cache.get(finished.id, finished.head, build)

    async def _build(self, race: Race) -> bytes:
        runs = {}
        for number in race.seats:
            await self._pacer.wait()
            runs[number] = merits_of_seat(race, number)
        return json.encode(numbered(runs))
