"""`samedeal export`"""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Annotated

import typer

from samedeal.cli.console import fail, say
from samedeal.cli.storage import DataDirOption, RedisUrlOption, with_store
from samedeal.hosting.backup.export import write_backup
from samedeal.hosting.backup.file import BackupProblem
from samedeal.hosting.disk import whole_private_file


def export(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, or - for standard output.")],
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Back up a whole installation, secrets included. It may run beside live servers."""
    try:
        with _standard_output() if file == "-" else _private_file(Path(file), force) as output:
            done = with_store(data_dir, redis_url, partial(write_backup, file=output), replicas=0)
    except BackupProblem as problem:
        fail(str(problem))
    except OSError as error:
        fail(f"Cannot write {file}: {error.strerror}.")
    secrets = "Keep it private: it holds the signing key and hidden cards."
    say(f"Exported. Races: {done.races:,}. {secrets}")
    for warning in done.warnings:
        say(f"Warning: {warning}")


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    if sys.stdout.isatty():
        fail("A backup is not text. Name a file, or redirect standard output.")
    with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as output:
        yield output


def _private_file(path: Path, force: bool) -> AbstractContextManager[IO[bytes]]:
    if path.exists() and not path.is_file():
        fail(f"{path} is not a plain file. Name one, or write - for standard output.")
    if path.exists() and not force:
        fail(f"{path} exists. Choose another name, or replace it with --force.")
    return whole_private_file(path.resolve(), ".samedeal-")
