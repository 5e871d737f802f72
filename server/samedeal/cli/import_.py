"""`samedeal import`"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Annotated

import typer

from samedeal.cli.console import NO, fail, say
from samedeal.cli.progress import progress_bars
from samedeal.cli.storage import DataDirOption, RedisUrlOption, ReplicasOption, with_store
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.rebuild import rebuild_results
from samedeal.hosting.backup.export import Progress
from samedeal.hosting.backup.file import BackupProblem, Part, read_parts
from samedeal.hosting.backup.restore import claim_empty_redis, restore
from samedeal.live.store import Store
from samedeal.race.versions import NeedsNewerVersion


def import_(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A backup, or - for standard input.")],
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Restore a backup into an empty Redis or a new data folder, with no server running on it."""
    try:
        with _rereadable(file) as backup:
            with progress_bars() as progress:
                for _ in _parts(backup, "Checking", progress):
                    pass
            races, invalid = with_store(
                data_dir, redis_url, partial(_import, backup), replicas=replicas, create=True
            )
    except BackupProblem as problem:
        fail(f"Cannot import {file}. {problem}")
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.")
    for race_id, reason in invalid.items():
        say(f"Race {race_id} does not count. {reason}")
    print(f"Imported. Races: {races:,}.")
    if invalid:
        say("To mend a damaged log, run samedeal repair.")
        raise typer.Exit(NO)


async def _import(backup: IO[bytes], store: Store) -> tuple[int, dict[str, str]]:
    async with claim_empty_redis(store.database):
        with progress_bars() as progress:
            races = await restore(store, _parts(backup, "Importing", progress))
            report = await rebuild_results(store, EXTENSIONS, partial(progress, "Rebuilding"))
        # Only a release that knows a race can restore its deadline and its place in the outbox.
        if report.newer:
            raise NeedsNewerVersion(min(report.newer.values()))
    return races, report.invalid


def _parts(backup: IO[bytes], stage: str, progress: Progress) -> Iterator[Part]:
    size = backup.seek(0, os.SEEK_END)
    for part in read_parts(backup):
        progress(stage, backup.tell(), size)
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
