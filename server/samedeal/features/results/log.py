"""The results of finished races, in the one order in which they are counted. Primary data.

A race that finishes waits in its partition's outbox until its result has been appended.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from msgspec import msgpack

from samedeal.features.results.result import Result, decode_result
from samedeal.infra.event_log import Effect
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Argument, Database, Script
from samedeal.infra.timers import wake_up
from samedeal.race.state import Race
from samedeal.race.versions import NeedsNewerVersion

RESULTS, SERIALS = "sd:{league}:results", "sd:{league}:positions"

_APPEND = Script(__package__, "append_results")


def add_to_outbox(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    yield "ZADD", keys.shared("outbox"), race.at, keys.id
    yield wake_up(keys.partition, "outbox", race.at)


class ResultLog:
    """A result's serial number counts from 1 and never changes. `SERIALS` is only an index."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def remove_from_outbox(self, race_id: str) -> None:
        await self._database.call("ZREM", RaceKeys(race_id).shared("outbox"), race_id)

    async def append(self, results: Sequence[Result]) -> None:
        """Appends those that are not in the log yet."""
        pairs: list[Argument] = []
        for result in results:
            pairs += (result.race, msgpack.encode(result))
        await self._database.run(_APPEND, (RESULTS, SERIALS), *pairs)

    async def count(self) -> int:
        return int(await self._database.call("XLEN", RESULTS))

    async def latest(self) -> tuple[int, str] | None:
        """The serial and the race of the last result."""
        for entry_id, (race_id, _) in await self._database.call(
            "XREVRANGE", RESULTS, "+", "-", "COUNT", 1
        ):
            return int(entry_id.partition(b"-")[0]), race_id.decode()
        return None

    async def after(self, serial: int, most: int) -> list[Result]:
        """Stops before a newer release's result. Raises `NeedsNewerVersion` if that is first."""
        entries = await self._database.call("XRANGE", RESULTS, serial + 1, "+", "COUNT", most)
        results = [decode_result(fields[1]) for _, fields in entries[:1]]
        with suppress(NeedsNewerVersion):
            for _, fields in entries[1:]:
                results.append(decode_result(fields[1]))
        return results

    async def serial(self, race_id: str) -> int | None:
        serial = await self._database.call("HGET", SERIALS, race_id)
        return int(serial) if serial else None

    async def index(self, first: int, results: Sequence[Result]) -> None:
        """Writes these results into the index again. `first` is the first one's serial."""
        pairs = ((result.race, str(serial)) for serial, result in enumerate(results, first))
        await self._database.call("HSET", SERIALS, *chain(*pairs))
