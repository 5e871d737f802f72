"""Moves each log to the archive once it is due. Every node with an archive takes part."""

import asyncio
from contextlib import suppress
from typing import NoReturn

import structlog
from msgspec import Struct
from prometheus_client import Counter, Gauge

from samedeal.features.archive.moves import KINDS, Mover, Outcome
from samedeal.infra.archive.archive import LABEL
from samedeal.infra.archive.due import ENDED, EndedLogs
from samedeal.infra.archive.problems import ArchiveProblem, NoArchive
from samedeal.infra.keys import PARTITIONS, LogKeys, archived_key, is_id
from samedeal.infra.redis.database import Unavailable
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.web.config import Config

# With more, a backlog would hold up live moves, which share the process and its connection.
_BATCHES_AT_ONCE, _LOGS_A_BATCH = 2, 4
_QUEUED_AT_ONCE = 32
# A log that was claimed and is still there is tried again after this, by any node.
_CLAIM_MS = 5000
# Even with `--archive-after 0`. By then the league has as a rule taken the result.
_LEAST_AGE_MS = 500
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 1, 16
_LOOK_EVERY_S = 30
_SEARCH_EVERY_S = 600

MOVED = Counter("samedeal_archived_logs", "Logs that were moved to the archive.")
BACKLOG = Gauge(
    "samedeal_archive_backlog", "Logs that are due and still in Redis.", multiprocess_mode="livemax"
)
FAILING = Gauge(
    "samedeal_archive_failing",
    "1 while the archive cannot be reached or written.",
    multiprocess_mode="livemax",
)

log = structlog.get_logger()


class ArchiveHealth(Struct):
    """`place` is None without an archive. `problem` says why it cannot be used just now."""

    place: str | None
    problem: str | None
    races: int
    backlog: int


class Archiver:
    def __init__(self, store: Store, config: Config) -> None:
        self._store = store
        self._after_ms = max(config.archive_after_s * 1000, _LEAST_AGE_MS)
        self._mover = Mover(store)
        self._ended = EndedLogs(store.database)
        self._turns = asyncio.Semaphore(_BATCHES_AT_ONCE)
        self._pause_s = 0
        self._write_problem: str | None = None
        self._failing = False

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._look_forever())
            if self._store.archive:
                timers = self._store.timers
                timers.not_scanned.add(ENDED)
                tasks.create_task(timers.watch(ENDED, self._move_due, self._after_ms))
                tasks.create_task(self._search_forever())

    async def health(self) -> ArchiveHealth:
        """It asks the archive, so it can take five seconds."""
        archive, call = self._store.archive, self._store.database.call
        races = await asyncio.gather(*(call("HLEN", archived_key(p, "race")) for p in PARTITIONS))
        problem = await self._problem()
        return ArchiveHealth(
            str(archive) if archive else None, problem, sum(races), await self._backlog()
        )

    async def _search(self) -> None:
        """Queues the logs that no append did: older ones, imported ones, those of other nodes."""
        for kind, logs in self._mover.logs.items():
            found = [each async for each in logs.ids_in_redis() if is_id(each)]
            for first in range(0, len(found), _QUEUED_AT_ONCE):
                batch = map(KINDS[kind], found[first : first + _QUEUED_AT_ONCE])
                await asyncio.gather(*map(self._queue, batch))

    async def _queue(self, keys: LogKeys) -> None:
        if at := await self._ended.add(keys):
            self._store.timers.wake(keys.partition, ENDED, at)

    async def _move_due(self, partition: int) -> float:
        """One batch. The partitions take turns, and all wait while the archive is failing."""
        async with self._turns:
            by = self._store.clock.now() - self._after_ms
            items, next_at = await self._ended.claim(partition, by, by + _CLAIM_MS, _LOGS_A_BATCH)
            due = [KINDS[kind](log_id) for kind, log_id in items if kind in KINDS]
            outcomes = await asyncio.gather(*map(self._move, due))
            if Outcome.MOVED in outcomes:
                self._pause_s, self._write_problem = 0, None
                self._report(None)
            elif problem := next((e for e in outcomes if isinstance(e, ArchiveProblem)), None):
                self._pause_s = min(2 * self._pause_s or _FIRST_PAUSE_S, _LONGEST_PAUSE_S)
                self._write_problem = problem.cause
                self._report(problem.cause)
                await asyncio.sleep(self._pause_s)
        return next_at

    async def _move(self, keys: LogKeys) -> Outcome | ArchiveProblem:
        try:
            outcome = await self._mover.move(keys)
        except ArchiveProblem as problem:
            return problem
        except Refusal:
            return Outcome.NOT_YET
        MOVED.inc(outcome is Outcome.MOVED)
        return outcome

    async def _search_forever(self) -> NoReturn:
        while True:
            try:
                await self._search()
            except Unavailable:
                await asyncio.sleep(_LOOK_EVERY_S)
            else:
                await asyncio.sleep(_SEARCH_EVERY_S)

    async def _look_forever(self) -> NoReturn:
        """So that the operator hears of a fault before a visitor meets it."""
        while True:
            with suppress(Unavailable):
                BACKLOG.set(backlog := await self._backlog())
                if not backlog:
                    # Another node has moved what this one could not.
                    self._write_problem = None
                self._report(await self._problem())
            await asyncio.sleep(_LOOK_EVERY_S)

    async def _problem(self) -> str | None:
        if self._store.archive is None:
            return NoArchive().cause if await self._store.database.call("EXISTS", LABEL) else None
        try:
            await self._store.archive.check()
        except ArchiveProblem as problem:
            return problem.cause
        return self._write_problem

    async def _backlog(self) -> int:
        by = self._store.clock.now() - self._after_ms
        return await self._ended.count(by) if self._store.archive else 0

    def _report(self, problem: str | None) -> None:
        if problem and not self._failing:
            log.warning("archive_failing", cause=problem)
        elif self._failing and not problem:
            log.info("archive_back")
        self._failing = bool(problem)
        FAILING.set(self._failing)
