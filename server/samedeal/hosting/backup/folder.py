"""The folder of daily backups. A file's name says when it was made, so nothing else is kept."""

import tempfile
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import AsyncFileLock

from samedeal.infra.disk import DRAFT_SUFFIX, Draft, draft_in

_NAME = "daily-%Y-%m-%dT%H%M%SZ.samedeal"
_DRAFT_PREFIX = ".daily-"


class BackupFolder:
    """Its methods block, and raise `OSError`. Times are in milliseconds, of whole seconds."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Where a backup goes that lacks a log, so that it pushes out none of those that have it.
        self.incomplete = path / "daily.incomplete"

    def prepare(self) -> None:
        """Makes the folder if need be, and tries what a backup does there."""
        with suppress(FileExistsError):
            self.path.mkdir(mode=0o700, parents=True)
        self.made_until(0)
        with tempfile.TemporaryFile(dir=self.path):
            pass

    def lock(self) -> AsyncFileLock:
        """Not a lease in Redis, which a full Redis would refuse just when a backup is wanted."""
        return AsyncFileLock(self.path / ".daily.lock", blocking=False)

    def file(self, at: int) -> Path:
        return self.path / datetime.fromtimestamp(at // 1000, UTC).strftime(_NAME)

    def made_until(self, now: int) -> list[int]:
        """When each backup was made, oldest first. A wrong clock may have dated others later."""
        times = (self._made_at(each) for each in self.path.iterdir())
        return sorted(at for at in times if at is not None and at <= now)

    def new_draft(self) -> AbstractContextManager[Draft]:
        """Only for the holder of the lock, since it takes every other draft for a crash's."""
        for leftover in self.path.glob(f"{_DRAFT_PREFIX}*{DRAFT_SUFFIX}"):
            leftover.unlink(missing_ok=True)
        return draft_in(self.path, _DRAFT_PREFIX)

    def keep_latest(self, count: int, now: int) -> None:
        self.incomplete.unlink(missing_ok=True)
        for at in self.made_until(now)[:-count]:
            self.file(at).unlink(missing_ok=True)

    def _made_at(self, path: Path) -> int | None:
        try:
            at = int(datetime.strptime(path.name, _NAME).replace(tzinfo=UTC).timestamp()) * 1000
        except ValueError:
            return None
        # The parser also takes spellings that are not ours, such as a month of one digit.
        return at if path == self.file(at) and path.is_file() else None
