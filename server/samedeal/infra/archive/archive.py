"""Reads and writes the copies of logs."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from math import inf
from time import monotonic
from typing import TypeVar

import structlog
from cachetools import TTLCache
from prometheus_client import Counter

from samedeal.infra.archive.copies import Entries, copy_name, pack, unpack
from samedeal.infra.archive.places import Place
from samedeal.infra.archive.problems import ArchiveAway, ArchiveProblem, BadCopy
from samedeal.infra.keys import LogKeys, new_id
from samedeal.infra.redis.database import Database, Script

T = TypeVar("T")

# Names a file that this site put in its archive before the first copy.
LABEL = "sd:{archive}:label"
READ_TIMEOUT_S, WRITE_TIMEOUT_S = 5, 20

_LABEL_TEXT = b"A Samedeal site keeps its old races here. It needs this file to know its archive.\n"
_LABEL_TRUSTED_S = 1
# A longer log is packed and unpacked in a thread, so that no move waits for it.
_EVENTS_IN_PLACE = 2000
_REPORT_EVERY_S = 600

_SET_LABEL = Script(__package__, "label")
ERRORS = Counter("samedeal_archive_errors", "Reads and writes of the archive that failed.", ["of"])


class Archive:
    """Its methods raise `ArchiveProblem`, or `Unavailable` for Redis."""

    def __init__(self, place: Place, database: Database) -> None:
        self._place = place
        self._database = database
        self._label_seen_at = -inf
        self._took_a_write = False
        self._labelling = asyncio.Lock()
        self._reported = TTLCache[str, bool](1024, _REPORT_EVERY_S)

    def __str__(self) -> str:
        return str(self._place)

    async def read(self, keys: LogKeys, head: bytes) -> list[tuple[bytes, bytes]]:
        """The entries of a copy. The caller checks them against the head."""
        try:
            async with self._within(READ_TIMEOUT_S):
                return await self._read(keys, head)
        except ArchiveProblem as problem:
            self.report_unread(problem)
            raise

    async def write(self, keys: LogKeys, head: bytes, entries: Entries) -> None:
        """Returns once the copy is stored, and has been read back and found the same."""
        name = copy_name(keys, head)
        data = await _run(partial(pack, keys.id, entries), len(entries))
        try:
            async with self._within(WRITE_TIMEOUT_S):
                await self._prepare_to_write()
                await self._place.put(name, data)
                if await self._read(keys, head) != entries:
                    raise BadCopy.damaged(keys.id, name)
                # A disk that was unmounted meanwhile has left an empty folder, which took the copy.
                await self._require_label()
        except ArchiveProblem:
            ERRORS.labels("write").inc()
            raise

    async def check(self) -> None:
        """Raises `ArchiveAway` unless it answers, and is the one that this site has used.

        One that has yet to be used is written to, once, or a wrong address would show a week later.
        """
        async with self._within(READ_TIMEOUT_S):
            if not (await self._require_label() or self._took_a_write):
                await self._place.create()
                await self._place.put("labels/write-test", b"")
                self._took_a_write = True

    def report_unread(self, problem: ArchiveProblem) -> None:
        ERRORS.labels("read").inc()
        # An outage's cause can name each file, and is logged once all the same.
        subject = problem.cause if isinstance(problem, BadCopy) else ""
        if subject not in self._reported:
            self._reported[subject] = True
            structlog.get_logger().error("archive_unreadable", cause=problem.cause)

    async def _read(self, keys: LogKeys, head: bytes) -> list[tuple[bytes, bytes]]:
        name = copy_name(keys, head)
        data = await self._place.get(name)
        if data is None:
            await self._require_label()
            raise BadCopy.missing(keys.id, name)
        entries = await _run(partial(unpack, keys.id, data), int(head.partition(b":")[0]))
        if entries is None:
            raise BadCopy.damaged(keys.id, name)
        return entries

    async def _prepare_to_write(self) -> None:
        async with self._labelling:
            if monotonic() - self._label_seen_at < _LABEL_TRUSTED_S or await self._require_label():
                return
            label = new_id()
            await self._place.create()
            await self._place.put(f"labels/{label}", _LABEL_TEXT)
            await self._database.run(_SET_LABEL, [LABEL], label)

    async def _require_label(self) -> bool:
        """False if this site has never used an archive."""
        label: bytes | None = await self._database.call("GET", LABEL)
        if label is None:
            return False
        name = f"labels/{label.decode()}"
        if await self._place.get(name) is None:
            self._label_seen_at = -inf
            raise ArchiveAway(
                f"The archive {self} has no file {name}. "
                "It is not mounted, has been emptied, or is not this site's."
            )
        self._label_seen_at = monotonic()
        return True

    @asynccontextmanager
    async def _within(self, seconds: int) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds):
                yield
        except OSError as error:
            cause = str(error) or f"it did not answer within {seconds} seconds"
            raise ArchiveAway(f"Cannot use the archive {self}: {cause}") from None


async def _run(work: Callable[[], T], events: int) -> T:
    return work() if events <= _EVENTS_IN_PLACE else await asyncio.to_thread(work)
