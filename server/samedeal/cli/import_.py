"""`samedeal import`"""

import os
import shutil
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Annotated

import typer

from samedeal.cli.console import NO, fail, say
from samedeal.cli.rebuild import rebuild_with_progress
from samedeal.cli.storage import (
    ArchiveOption,
    DataDirOption,
    RedisUrlOption,
    ReplicasOption,
    with_store,
)
from samedeal.hosting.backup.file import BackupProblem, Part, read_parts
from samedeal.hosting.backup.restore import claim_empty_redis, restore
from samedeal.hosting.progress import progress_bar
from samedeal.hosting.tournaments import rebuild_tournaments
from samedeal.live.store import Store
from samedeal.race.versions import NeedsNewerVersion
from samedeal.web.config import Config


def import_(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A backup, or - for standard input.")],
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    archive: ArchiveOption = None,
    archive_after: Annotated[
        int,
        typer.Option(
            envvar="SAMEDEAL_ARCHIVE_AFTER",
            help="Races that ended at least this many seconds ago go straight to the archive.",
            min=0,
            max=10**10,
        ),
    ] = Config(redis_url="").archive_after_s,
    replicas: ReplicasOption = None,
) -> None:
    """Restore a backup into an empty Redis or a new data folder, with no server running on it."""
    try:
        with _rereadable(file) as backup:
            for _ in _parts(backup, "Checking"):
                pass
            job = partial(_import, backup, archive_after)
            races, invalid = with_store(
                data_dir, redis_url, job, replicas=replicas, create=True, archive=archive
            )
    except BackupProblem as problem:
        fail(f"Cannot import {file}. {problem}")
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.")
    for line in invalid:
        say(line)
    print(f"Imported. Races: {races:,}.")
    if invalid:
        say("To mend a damaged log, run samedeal repair.")
        raise typer.Exit(NO)


async def _import(backup: IO[bytes], archive_after_s: int, store: Store) -> tuple[int, list[str]]:
    """Returns the number of races, and a line for each log that is not valid."""
    async with claim_empty_redis(store.database):
        with closing(_parts(backup, "Importing")) as parts:
            races = await restore(store, parts, archive_after_s)
        report = await rebuild_with_progress(store)
        # Only a release that knows a race can restore its deadline and its place in the outbox.
        if report.newer:
            raise NeedsNewerVersion(min(report.newer.values()))
        invalid = [f"Race {each} does not count. {why}" for each, why in report.invalid.items()]
        for tournament_id, fault in (await rebuild_tournaments(store)).items():
            if fault.code == "unknown_version":
                raise BackupProblem(f"Tournament {tournament_id}: {fault.message}")
            invalid.append(f"Tournament {tournament_id} cannot go on. {fault.message}")
    return races, invalid


def _parts(backup: IO[bytes], stage: str) -> Generator[Part]:
    size = backup.seek(0, os.SEEK_END)
    with progress_bar(stage) as advance:
        for part in read_parts(backup):
            advance(backup.tell(), size)
            yield part


@contextmanager
def _rereadable(file: str) -> Iterator[IO[bytes]]:
    """A backup is read twice, to check it before anything is written. So a pipe is copied first."""
    with ExitStack() as stack:
        source = sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb"))
        if source.seekable():
            yield source
        else:
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(source, copy)
            yield copy
