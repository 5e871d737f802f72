"""The data that is derived from the results.

It is kept in numbered generations, so that a rebuild can fill a new one while the live one serves.
"""

from collections.abc import AsyncIterable, Iterable, Sequence
from typing import Any, TypeAlias

from samedeal.features.results.log import RESULTS
from samedeal.features.results.result import Result
from samedeal.infra.redis.database import Argument, Database, Script

# Each step of counting is announced here.
COUNTED_CHANNEL = "sd:{league}:counted"

# The number is that of the layout. Under a new one, all results are counted afresh.
_PREFIX = "sd:{league}:t2:"
_GENERATIONS = f"{_PREFIX}generations"
_UNLINKED_AT_ONCE = 200

_SERIALS_A_RANK = 10**9

_READ = Script(__package__, "read_derived")
_ADVANCE = Script(__package__, "advance_cursor")
_PUBLISH = Script(__package__, "publish_generation")


class DerivedKey(str):
    """A key's name without its generation. The store adds that to each command."""

    __slots__ = ()


Command: TypeAlias = tuple[Argument, ...]

CURSOR = DerivedKey("cursor")


class DerivedStore:
    """Reads and writes the live generation, and follows when another becomes live.

    A store from `new_generation` uses its own instead, until that or a later one is published.
    """

    def __init__(self, database: Database, pending: int = 0) -> None:
        self._database = database
        self._pending = pending
        self._live = 0

    async def new_generation(self) -> "DerivedStore":
        pending = await self._database.call("HINCRBY", _GENERATIONS, "latest", 1)
        return DerivedStore(self._database, pending)

    async def read(self, *commands: Command) -> list[Any]:
        """Runs the commands in one atomic step, and returns their replies.

        They may read the result log too.
        """
        while True:
            generation = self._generation
            keys, words = _flatten(generation, commands)
            touched = (_GENERATIONS, RESULTS, *keys)
            self._live, *replies = await self._database.run(_READ, touched, *words)
            if generation == self._generation:
                return list(replies)

    async def cursor(self) -> int:
        """The serial number of the last result that has been counted."""
        [cursor] = await self.read(("GET", CURSOR))
        return int(cursor or 0)

    async def advance(
        self, cursor: int, results: Sequence[Result], commands: Iterable[Command]
    ) -> None:
        """Runs the commands and moves the cursor past the results, unless it has moved already."""
        generation = self._generation
        keys, words = _flatten(generation, commands)
        fixed = (_GENERATIONS, RESULTS, _key(generation, CURSOR))
        step = (generation, cursor, cursor + len(results), results[-1].race, COUNTED_CHANNEL)
        await self._database.run(_ADVANCE, (*fixed, *keys), *step, *words)

    async def publish(self) -> bool:
        """Makes this generation the live one. False if it has not counted every result."""
        keys = (_GENERATIONS, RESULTS, _key(self._pending, CURSOR))
        self._live = int(await self._database.run(_PUBLISH, keys, self._pending, COUNTED_CHANNEL))
        return self._live >= self._pending

    async def discard_retired(self) -> None:
        """Deletes the generations before the live one, also those of abandoned rebuilds."""
        await self.read()
        keys = self._database.scan(f"{_PREFIX}[0-9]*")
        retired = (key async for key in keys if _generation_in(key) < self._live)
        await unlink_all(self._database, retired)

    @property
    def _generation(self) -> int:
        return max(self._pending, self._live)


async def unlink_all(database: Database, keys: AsyncIterable[str]) -> None:
    """Deletes keys that share a hash tag, a few at a time."""
    batch = []
    async for key in keys:
        batch.append(key)
        if len(batch) == _UNLINKED_AT_ONCE:
            await database.call("UNLINK", *batch)
            batch.clear()
    if batch:
        await database.call("UNLINK", *batch)


def rank_score(rank: int, serial: int) -> int:
    """A sorted set's score that orders by `rank`, lowest first, and also names a result."""
    return rank * _SERIALS_A_RANK + serial


def serial_in(score: bytes | int) -> int:
    return int(float(score)) % _SERIALS_A_RANK


def _key(generation: int, name: DerivedKey) -> str:
    return f"{_PREFIX}{generation}:{name}"


def _generation_in(key: str) -> int:
    return int(key.removeprefix(_PREFIX).partition(":")[0])


def _flatten(generation: int, commands: Iterable[Command]) -> tuple[set[str], list[Argument]]:
    """The keys that the commands touch, and each command as its length and words."""
    keys: set[str] = set()
    words: list[Argument] = []
    for command in commands:
        words.append(len(command))
        for word in command:
            if isinstance(word, DerivedKey):
                word = _key(generation, word)
                keys.add(word)
            words.append(word)
    return keys, words
