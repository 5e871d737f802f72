"""`samedeal export`"""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Annotated

import typer

from samedeal.cli.console import NO, fail, say
from samedeal.cli.storage import ArchiveOption, DataDirOption, RedisUrlOption, with_store
from samedeal.hosting.backup.export import Exported, write_backup
from samedeal.hosting.backup.file import BackupProblem
from samedeal.hosting.repair import MEND_A_COPY
from samedeal.infra.disk import draft_in


def export(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, or - for standard output.")],
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    archive: ArchiveOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Back up a whole installation, secrets included. It may run beside live servers."""

    def write(output: IO[bytes]) -> Exported:
        job = partial(write_backup, file=output)
        return with_store(data_dir, redis_url, job, replicas=0, archive=archive)

    try:
        done = _to_standard_output(write) if file == "-" else _to_file(write, Path(file), force)
    except BackupProblem as problem:
        fail(str(problem))
    except OSError as error:
        fail(f"Cannot write {file}: {error.strerror}.")
    secrets = "Keep it private: it holds the signing key and hidden cards."
    say(f"Exported{' in part' if done.lost else ''}. Races: {done.races:,}. {secrets}")
    for name in sorted(done.damaged):
        say(f"Warning: the log of {name} is damaged. Run samedeal repair, and export again.")
    for name, cause in sorted(done.lost.items()):
        say(f"It lacks {name}. {cause}")
    if done.lost:
        say(MEND_A_COPY)
        raise typer.Exit(NO)


def _to_standard_output(write: Callable[[IO[bytes]], Exported]) -> Exported:
    if sys.stdout.isatty():
        fail("A backup is not text. Name a file, or redirect standard output.")
    with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as output:
        return write(output)


def _to_file(write: Callable[[IO[bytes]], Exported], path: Path, force: bool) -> Exported:
    """Only a whole backup gets the name, so nothing less replaces an earlier one."""
    if path.exists() and not path.is_file():
        fail(f"{path} is not a plain file. Name one, or write - for standard output.")
    if path.exists() and not force:
        fail(f"{path} exists. Choose another name, or replace it with --force.")
    path = path.resolve()
    with draft_in(path.parent, ".samedeal-") as draft:
        done = write(draft.file)
        draft.keep_as(kept := path.with_name(f"{path.name}.incomplete") if done.lost else path)
    if kept != path:
        say(f"The backup is not whole, so it is named {kept}.")
    return done
