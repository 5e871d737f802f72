"""Everything derived from the results, in generations: a rebuild fills one while another serves."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from samedeal.features.results.log import RESULTS, Result
from samedeal.infra.redis.database import Argument, Database, Script

_PREFIX = "sd:{league}:t:"
_GENERATIONS = f"{_PREFIX}generations"
_UNLINKED_AT_ONCE = 200

_READ, _ADVANCE, _PUBLISH = (
    Script(__package__, f"{name}_tables") for name in ("read", "advance", "publish")
)


class Table(str):
    """A key's name within a generation."""

    __slots__ = ()


Command: TypeAlias = tuple[Argument, ...]

_CURSOR = Table("cursor")
UPGRADED = Table("upgraded")


class Tables:
    """The live generation, whichever that is by now; or a draft, until it or a later one is."""

    def __init__(self, database: Database, draft: int = 0) -> None:
        self._database = database
        self._draft = draft
        self._live = 0

    async def new_draft(self) -> "Tables":
        draft = await self._database.call("HINCRBY", _GENERATIONS, "latest", 1)
        return Tables(self._database, draft)

    async def read(self, *commands: Command) -> list[Any]:
        """The replies, all from one moment."""
        while True:
            generation = self._generation
            keys, words = _spell_out(generation, commands)
            self._live, *replies = await self._database.run(_READ, (_GENERATIONS, *keys), *words)
            if generation == self._generation:
                return list(replies)

    async def cursor(self, name: Table = _CURSOR) -> int:
        """The position of the last result that was counted, or that another cursor has passed."""
        [cursor] = await self.read(("GET", name))
        return int(cursor or 0)

    async def advance(
        self,
        cursor: int,
        results: Sequence[Result],
        commands: Iterable[Command],
        name: Table = _CURSOR,
    ) -> None:
        """Count the results after `cursor` in one step, unless somebody else has got there."""
        generation = self._generation
        keys, words = _spell_out(generation, commands)
        fixed = (_GENERATIONS, RESULTS, _key(generation, name))
        step = (generation, cursor, cursor + len(results), results[-1].race)
        await self._database.run(_ADVANCE, (*fixed, *keys), *step, *words)

    async def publish(self) -> bool:
        """Make this draft the live generation, if it has counted every result."""
        keys = (_GENERATIONS, RESULTS, _key(self._draft, _CURSOR))
        self._live = int(await self._database.run(_PUBLISH, keys, self._draft))
        return self._live >= self._draft

    async def discard_retired(self) -> None:
        """Delete the generations before the live one, abandoned drafts among them."""
        await self.read()
        retired = []
        async for key in self._database.scan(f"{_PREFIX}[0-9]*"):
            if int(key.removeprefix(_PREFIX).partition(":")[0]) < self._live:
                retired.append(key)
            if len(retired) == _UNLINKED_AT_ONCE:
                await self._unlink(retired)
        await self._unlink(retired)

    @property
    def _generation(self) -> int:
        return max(self._draft, self._live)

    async def _unlink(self, keys: list[str]) -> None:
        if keys:
            await self._database.call("UNLINK", *keys)
            keys.clear()


def _key(generation: int, table: Table) -> str:
    return f"{_PREFIX}{generation}:{table}"


def _spell_out(generation: int, commands: Iterable[Command]) -> tuple[set[str], list[Argument]]:
    """The keys that the commands touch, and each command as its length and words."""
    keys: set[str] = set()
    words: list[Argument] = []
    for command in commands:
        words.append(len(command))
        for word in command:
            if isinstance(word, Table):
                word = _key(generation, word)
                keys.add(word)
            words.append(word)
    return keys, words
