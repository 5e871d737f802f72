"""Takes over from an earlier release, whose results lack fields and whose tables are larger.

Its results are counted afresh like any others, but each is completed first.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec import MsgspecError
from msgspec.structs import replace

from samedeal.features.results.derived import unlink_all
from samedeal.features.results.result import Result, decode_result
from samedeal.features.results.verifier import InvalidLog, ResultVerifier
from samedeal.infra.archive.problems import BadCopy
from samedeal.live.entries import decode
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.race.events import Created
from samedeal.race.policies import GHOST, PRACTICE

_OLD_PREFIX = "sd:{league}:t:"


class Upgrade:
    def __init__(self, store: Store, verifier: ResultVerifier) -> None:
        self._database = store.database
        self._logs = store.logs
        self._verifier = verifier

    async def is_due(self) -> bool:
        """Whether there are old tables."""
        return bool(await self._database.call("EXISTS", await self._old_key("cursor")))

    async def complete(self, cursor: int, logged: Sequence[Result]) -> Sequence[Result]:
        """The results that follow `cursor`, with what the old ones among them lack."""
        if all(result.creator is not None for result in logged):
            return logged
        counted = await self._as_counted(cursor, logged)
        return await asyncio.gather(*map(self._completed, counted))

    async def discard_old_tables(self) -> None:
        """For when every result has been counted afresh. What `is_due` reads goes last."""
        last = (await self._old_key("cursor"), f"{_OLD_PREFIX}generations")
        keys = self._database.scan(f"{_OLD_PREFIX}*")
        await unlink_all(self._database, (key async for key in keys if key not in last))
        await self._database.call("UNLINK", *last)

    async def _as_counted(self, cursor: int, logged: Sequence[Result]) -> list[Result]:
        """A rebuild may have corrected a result in the old tables, or left it out."""
        call, serials = self._database.call, range(cursor + 1, cursor + 1 + len(logged))
        last = int(await call("GET", await self._old_key("cursor")) or 0)
        copies = await call("HMGET", await self._old_key("results"), *serials)
        return [
            decode_result(copy) if copy else replace(result, runs=()) if serial <= last else result
            for serial, result, copy in zip(serials, logged, copies, strict=True)
        ]

    async def _completed(self, result: Result) -> Result:
        """If the log is damaged or gone, the result stays as it is."""
        with suppress(BadCopy, InvalidLog, NoSuchRace, MsgspecError, ValueError):
            if result.runs and _must_be_judged_again(result):
                return await self._verifier.result(result.race) or result
            # Only a race with open seats has a series, or a creator who did not race.
            if result.runs and result.creator is None and result.policy.seating == "open":
                created = decode((await self._logs.read_entries(result.race))[0])
                if isinstance(created, Created):
                    return result.with_origin(created)
        return result

    async def _old_key(self, name: str) -> str:
        generation = await self._database.call("HGET", f"{_OLD_PREFIX}generations", "live")
        return f"{_OLD_PREFIX}{int(generation or 0)}:{name}"


def _must_be_judged_again(result: Result) -> bool:
    """Whether it may lack a ghost's verdict, opening moves, or which bots were fast-forwarded."""
    has_more = result.policy in (GHOST, PRACTICE) or any(run.level for run in result.runs)
    return result.opening_moves is None and has_more
