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
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


@contextmanager
def whole_private_file(path: Path, draft_prefix: str) -> Iterator[IO[bytes]]:
    """A file of mode 600, which gets its name only once it is whole and on disk."""
    descriptor, draft = tempfile.mkstemp(DRAFT_SUFFIX, draft_prefix, path.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        replace_durably(Path(draft), path)
    finally:
        Path(draft).unlink(missing_ok=True)
