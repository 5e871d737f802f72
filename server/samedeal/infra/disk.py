"""Files and renames that last through a power cut."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

DRAFT_SUFFIX = ".partial"


def replace_durably(source: Path, target: Path) -> None:
    """The new name is part of the folder, so the folder must be synced too."""
    source.replace(target)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Draft:
    """A file of mode 600, which gets its name only once it is whole and on disk."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.file = file
        self._path = path

    def keep_as(self, path: Path) -> None:
        self.file.flush()
        os.fsync(self.file.fileno())
        replace_durably(self._path, path)


@contextmanager
def draft_in(folder: Path, prefix: str) -> Iterator[Draft]:
    """It is removed at the end, unless it has been kept."""
    descriptor, name = tempfile.mkstemp(DRAFT_SUFFIX, prefix, folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield Draft(file, Path(name))
    finally:
        Path(name).unlink(missing_ok=True)
