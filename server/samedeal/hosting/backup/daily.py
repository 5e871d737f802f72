"""Makes a backup whenever the folder has none of today, by UTC and Redis's clock."""

import asyncio
from contextlib import closing, suppress
from typing import IO, NoReturn

import structlog
from filelock import Timeout
from prometheus_client import Counter, Gauge

from samedeal.hosting.backup.export import Exported, write_backup
from samedeal.hosting.backup.file import BackupProblem
from samedeal.hosting.backup.folder import BackupFolder
from samedeal.hosting.installation import open_installation
from samedeal.hosting.log_output import configure_logs
from samedeal.infra.archive.problems import ArchiveProblem
from samedeal.infra.backup_status import Failure, clear_failure, note_backup, note_failure
from samedeal.infra.clock import DAY_MS
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.workers import Workers
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.web.config import Config

LAST_MADE = Gauge(
    "samedeal_backup_last_success_timestamp_seconds",
    "When the last good daily backup began.",
    multiprocess_mode="livemax",
)
FAILURES = Counter("samedeal_backup_failures", "Daily backups that failed.")

_LOOK_EVERY_S = 20
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 30, 3600

log = structlog.get_logger()


class _BackupWorkers(Workers):
    """Behind races and whatever people wait for, but ahead of stocking deals, which may not end."""

    niceness = 10


class DailyBackups:
    def __init__(self, config: Config, store: Store) -> None:
        assert config.backup_dir
        self._config = config
        self._store = store
        self._folder = BackupFolder(config.backup_dir)
        self._noted: int | None = None
        self._pause_s = _FIRST_PAUSE_S

    async def run(self) -> NoReturn:
        while True:
            if await self.attempt():
                self._pause_s = _FIRST_PAUSE_S
                await asyncio.sleep(_LOOK_EVERY_S)
            else:
                await asyncio.sleep(self._pause_s)
                self._pause_s = min(2 * self._pause_s, _LONGEST_PAUSE_S)

    async def attempt(self) -> bool:
        """Makes today's backup, unless another process has or is at it. False if that failed."""
        try:
            if await self._is_due():
                with suppress(Timeout):
                    async with self._folder.lock():
                        if await self._is_due():
                            await self._back_up()
        except Exception as error:
            await self._report(error)
            return False
        return True

    async def _is_due(self) -> bool:
        now = self._store.clock.now()
        made = await asyncio.to_thread(self._folder.made_until, now)
        is_due = not made or made[-1] // DAY_MS < now // DAY_MS
        if made:
            await self._note(made[-1], is_todays=not is_due)
        return is_due

    async def _back_up(self) -> None:
        at = self._store.clock.now() // 1000 * 1000
        with closing(_BackupWorkers()) as workers:
            exported = await workers.run(_write_file, self._config, self._folder, at)
        log.info("backup_made", file=str(self._folder.file(at)), races=exported.races)
        for name in exported.damaged:
            log.error("backup_has_damage", log=name, cure="Run samedeal repair.")
        await self._note(at, is_todays=True)
        await asyncio.to_thread(self._folder.keep_latest, self._config.backups_kept, at)

    async def _note(self, made_at: int, is_todays: bool) -> None:
        LAST_MADE.set(made_at / 1000)
        if made_at != self._noted:
            with suppress(Unavailable):
                await note_backup(self._store.database, made_at)
                if is_todays:
                    await clear_failure(self._store.database)
                self._noted = made_at

    async def _report(self, error: Exception) -> None:
        is_bug = not isinstance(error, BackupProblem | Refusal | OSError)
        cause = f"A bug: {type(error).__name__}." if is_bug else str(error)
        if isinstance(error, OSError):
            cause = f"Cannot use {error.filename or self._folder.path}: {error.strerror}."
        self._noted = None
        FAILURES.inc()
        log.error("backup_failed", cause=cause, retry_in_s=self._pause_s, exc_info=is_bug)
        with suppress(Unavailable):
            await note_failure(self._store.database, Failure(self._store.clock.now(), cause))


def _write_file(config: Config, folder: BackupFolder, at: int) -> Exported:
    """Runs in a process of its own."""

    async def write(file: IO[bytes]) -> Exported:
        async with open_installation(config.redis_url, archive=config.archive) as store:
            return await write_backup(store, file)

    configure_logs(config.json_logs)
    try:
        with folder.new_draft() as draft:
            exported = asyncio.run(write(draft.file))
            draft.keep_as(folder.incomplete if exported.lost else folder.file(at))
    except Unavailable as trouble:
        raise BackupProblem(f"Cannot use Redis. {trouble.cause}") from None
    except ArchiveProblem as problem:
        raise BackupProblem(problem.cause) from None
    if exported.lost:
        raise BackupProblem(
            f"Logs that the archive has lost: {len(exported.lost):,}. All else is in "
            f"{folder.incomplete}. Run samedeal audit, which names them."
        )
    return exported
