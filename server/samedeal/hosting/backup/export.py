"""Copies an installation key by key, while its servers go on writing.

Whatever refers to something is read before it: results and links, then tournaments, then races,
then players. So nothing in the copy refers to what the copy lacks.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import closing
from importlib.metadata import version
from typing import IO

from msgspec import Struct

from samedeal.hosting.backup.contents import is_left_out
from samedeal.hosting.backup.file import FORMAT, BackupProblem, Header, Item, Part, write_parts
from samedeal.hosting.backup.restore import is_unfinished
from samedeal.hosting.batches import PAGE, in_batches, stream_pages
from samedeal.hosting.log_kinds import RACES, TOURNAMENTS, LogKind
from samedeal.hosting.progress import with_progress
from samedeal.hosting.repair import damaged_logs
from samedeal.infra.keys import LogKeys
from samedeal.live.store import Store

_SCANS = {"set": ("SSCAN", 1), "hash": ("HSCAN", 2), "zset": ("ZSCAN", 2)}

_is_copied_later = re.compile(
    r"sd:\{\d+\}:(race|head|tournament|tournament-head):|sd:\{players\}:"
).match


class Exported(Struct):
    """`warnings` has a sentence for each log that is damaged."""

    races: int
    warnings: list[str]


async def write_backup(store: Store, file: IO[bytes]) -> Exported:
    """Raises `BackupProblem`, `Unavailable` or `OSError`."""
    if await is_unfinished(store.database):
        raise BackupProblem("An import into this Redis has not finished, so it is not whole.")
    with write_parts(file, Header(FORMAT, store.clock.now(), version("samedeal"))) as add_part:
        races = await _Export(store, add_part).run()
    warnings = [
        f"the log of {kind.name} {log_id} is damaged. Run samedeal repair, and export again."
        for log_id, kind in (await damaged_logs(store)).items()
    ]
    return Exported(races, warnings)


class _Export:
    def __init__(self, store: Store, add_part: Callable[[Part], None]) -> None:
        self._store = store
        self._database = store.database
        self._add_part = add_part
        self._writing = asyncio.Lock()

    async def run(self) -> int:
        layout = await self._layout()
        others = [key for key in await self._keys("sd:*") if not _is_copied_later(key)]
        await _stage("Results and keys", others, self._copy)
        await self._copy_logs(TOURNAMENTS)
        races = await self._copy_logs(RACES)
        await _stage("Players", await self._keys("sd:{players}:*"), self._copy)
        if await self._layout() != layout:
            raise BackupProblem("Keys moved between Redis nodes meanwhile. Export again.")
        return races

    async def _layout(self) -> object:
        """Which primary has which slots. A scan can miss a key that moves between primaries."""
        await self._database.ask_all("PING")
        topology = self._database.topology
        if topology.clustered and b"->-" in b"".join(
            await self._database.ask_all("CLUSTER", "NODES")
        ):
            raise BackupProblem("The cluster is moving slots. Export when it has finished.")
        return topology.layout

    async def _keys(self, pattern: str) -> list[str]:
        return sorted({key async for key in self._database.scan(pattern) if not is_left_out(key)})

    async def _copy_logs(self, kind: LogKind) -> int:
        ids = await kind.ids(self._store)
        await _stage(f"{kind.name.title()}s", ids, lambda each: self._copy_log(kind.keys(each)))
        return len(ids)

    async def _copy_log(self, keys: LogKeys) -> None:
        """Copies the head, and the log up to that head, so that later appends do not matter."""
        head: bytes | None = await self._database.call("GET", keys.head)
        if head:
            await self._write(Part(keys.head, "string", [[head]], await self._expiry(keys.head)))
        await self._copy(keys.log, last=head.partition(b":")[0] if head else b"+")

    async def _copy(self, key: str, last: bytes = b"+") -> None:
        kind = (await self._database.call("TYPE", key)).decode()
        expires_at = await self._expiry(key)
        async for items in self._pages(key, kind, last):
            if items:
                await self._write(Part(key, kind, items, expires_at))

    async def _expiry(self, key: str) -> int | None:
        expires_at: int = await self._database.call("PEXPIRETIME", key)
        return expires_at if expires_at > 0 else None

    async def _pages(self, key: str, kind: str, last: bytes) -> AsyncIterator[list[Item]]:
        call = self._database.call
        if kind == "string" and (value := await call("GET", key)) is not None:
            yield [[value]]
        elif kind == "list":
            # In one piece, since a push would shift the pages.
            yield [[value] for value in await call("LRANGE", key, 0, -1)]
        elif kind == "stream":
            async for entries in stream_pages(self._database, key, last):
                yield [[entry_id, *fields] for entry_id, fields in entries]
        elif kind in _SCANS:
            (scan, width), cursor = _SCANS[kind], None
            while cursor != b"0":
                cursor, words = await call(scan, key, cursor or 0, "COUNT", PAGE)
                items = [words[at : at + width] for at in range(0, len(words), width)]
                yield [item[::-1] for item in items] if kind == "zset" else items

    async def _write(self, part: Part) -> None:
        # In a thread, or a slow disk or pipe would run into Redis's time-out.
        async with self._writing:
            await asyncio.to_thread(self._add_part, part)


async def _stage(name: str, keys: Collection[str], copy: Callable[[str], Awaitable[None]]) -> None:
    with closing(with_progress(name, keys)) as each_key:
        await in_batches(map(copy, each_key))
