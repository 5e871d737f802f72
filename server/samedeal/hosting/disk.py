"""Renames that last through a power cut."""

import os
from pathlib import Path


def replace_durably(source: Path, target: Path) -> None:
    """The new name is part of the folder, so the folder must be synced too."""
    source.replace(target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
