"""`samedeal export`"""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Annotated

import typer

from samedeal.cli.console import fail, say
from samedeal.cli.storage import DataDirOption, RedisUrlOption, with_store
from samedeal.hosting.backup.export import write_backup
from samedeal.hosting.backup.file import BackupProblem
from samedeal.hosting.backup.restore import is_unfinished
from samedeal.hosting.disk import replace_durably
from samedeal.hosting.log_kinds import LogKind
from samedeal.hosting.repair import damaged_logs
from samedeal.live.store import Store


def export(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, or - for standard output.")],
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Back up a whole installation, secrets included. It may run beside live servers."""
    try:
        with _standard_output() if file == "-" else _private_file(Path(file), force) as output:
            races, damaged = with_store(data_dir, redis_url, partial(_export, output), replicas=0)
    except BackupProblem as problem:
        fail(str(problem))
    except OSError as error:
        fail(f"Cannot write {file}: {error.strerror}.")
    say(f"Exported. Races: {races:,}. Keep it private: it holds the signing key and hidden cards.")
    for log_id, kind in damaged.items():
        damage = f"the log of {kind.name} {log_id} is damaged"
        say(f"Warning: {damage}. Run samedeal repair, and export again.")


async def _export(output: IO[bytes], store: Store) -> tuple[int, dict[str, LogKind]]:
    """Returns the number of races, and the damaged logs."""
    if await is_unfinished(store.database):
        raise BackupProblem("An import into this Redis has not finished, so it is not whole.")
    return await write_backup(store, output), await damaged_logs(store)


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    if sys.stdout.isatty():
        fail("A backup is not text. Name a file, or redirect standard output.")
    with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as output:
        yield output


@contextmanager
def _private_file(path: Path, force: bool) -> Iterator[IO[bytes]]:
    """It gets its name only once it is whole and on disk, so a failure spoils no earlier backup."""
    if path.exists() and not path.is_file():
        fail(f"{path} is not a plain file. Name one, or write - for standard output.")
    if path.exists() and not force:
        fail(f"{path} exists. Choose another name, or replace it with --force.")
    path = path.resolve()
    descriptor, draft = tempfile.mkstemp(".partial", ".samedeal-", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        replace_durably(Path(draft), path)
    finally:
        Path(draft).unlink(missing_ok=True)
