"""Copies an installation key by key, while its servers go on writing.

Whatever refers to something is read before it: results and links, then tournaments, then races,
then players. So nothing in the copy refers to what the copy lacks. An archived log is copied as
if it were in Redis.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from functools import partial
from importlib.metadata import version
from typing import IO

from msgspec import Struct

from samedeal.features.tournaments.logs import NoSuchTournament
from samedeal.hosting.backup.contents import is_left_out
from samedeal.hosting.backup.file import FORMAT, BackupProblem, Header, Item, Part, write_parts
from samedeal.hosting.backup.logs import BackedUpLog
from samedeal.hosting.backup.restore import is_unfinished
from samedeal.hosting.batches import PAGE, stream_pages, visit_each
from samedeal.hosting.log_kinds import RACES, TOURNAMENTS, LogKind, require_archive
from samedeal.infra.archive.problems import BadCopy
from samedeal.infra.event_log import DamagedLog, Head
from samedeal.infra.keys import LogKeys
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store

_SCANS = {"set": ("SSCAN", 1), "hash": ("HSCAN", 2), "zset": ("ZSCAN", 2)}

_is_copied_later = re.compile(
    r"sd:\{\d+\}:(race|head|tournament|tournament-head):|sd:\{players\}:"
).match


class Exported(Struct):
    """Logs are named as in "race ID". The file has the `damaged` as they are, but not the `lost`.

    `lost` says what is wrong with each one's copy in the archive.
    """

    races: int = 0
    damaged: list[str] = []
    lost: dict[str, str] = {}


async def write_backup(store: Store, file: IO[bytes]) -> Exported:
    """Raises `BackupProblem`, `ArchiveAway`, `Unavailable` or `OSError`."""
    if await is_unfinished(store.database):
        raise BackupProblem("An import into this Redis has not finished, so it is not whole.")
    await require_archive(store)
    with write_parts(file, Header(FORMAT, store.clock.now(), version("samedeal"))) as add_part:
        return await _Export(store, add_part).run()


class _Export:
    def __init__(self, store: Store, add_part: Callable[[Part], None]) -> None:
        self._store = store
        self._database = store.database
        self._add_part = add_part
        self._writing = asyncio.Lock()
        self._exported = Exported()

    async def run(self) -> Exported:
        layout = await self._layout()
        others = await self._keys("sd:*", but=_is_copied_later)
        await visit_each("Results and keys", others, self._copy)
        for kind in (TOURNAMENTS, RACES):
            ids = await kind.ids_of_any_key(self._store)
            await visit_each(f"{kind.name.title()}s", ids, partial(self._copy_log, kind))
        await visit_each("Players", await self._keys("sd:{players}:*"), self._copy)
        if await self._layout() != layout:
            raise BackupProblem("Keys moved between Redis nodes meanwhile. Export again.")
        return self._exported

    async def _layout(self) -> object:
        """Which primary has which slots. A scan can miss a key that moves between primaries."""
        await self._database.ask_all("PING")
        topology = self._database.topology
        if topology.clustered and b"->-" in b"".join(
            await self._database.ask_all("CLUSTER", "NODES")
        ):
            raise BackupProblem("The cluster is moving slots. Export when it has finished.")
        return topology.layout

    async def _keys(self, pattern: str, but: Callable[[str], object] = lambda _: None) -> list[str]:
        keys = self._database.scan(pattern)
        return sorted({key async for key in keys if not (but(key) or is_left_out(key))})

    async def _copy_log(self, kind: LogKind, log_id: str) -> None:
        """It is read as a server reads it, so later appends and moves do not matter."""
        keys = kind.keys(log_id)
        try:
            tail = await kind.logs(self._store).catch_up(keys, Head())
        except BadCopy as problem:
            self._exported.lost[f"{kind.name} {log_id}"] = problem.cause
            return
        except (NoSuchRace, NoSuchTournament, DamagedLog):
            # One that was cancelled may have expired since it was listed.
            if not await self._database.call("EXISTS", keys.log, keys.head):
                return
            self._exported.damaged.append(f"{kind.name} {log_id}")
            await self._copy_damaged(keys)
        else:
            expires_at = await self._expiry(keys.log)
            log = BackedUpLog(kind, keys, bytes(tail.head), expires_at, tail.entries)
            await self._write(*log.parts())
        self._exported.races += kind is RACES

    async def _copy_damaged(self, keys: LogKeys) -> None:
        """Copies the head, and the log up to that head."""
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

    async def _write(self, *parts: Part) -> None:
        def add_parts() -> None:
            for part in parts:
                self._add_part(part)

        # In a thread, or a slow disk or pipe would run into Redis's time-out.
        async with self._writing:
            await asyncio.to_thread(add_parts)
