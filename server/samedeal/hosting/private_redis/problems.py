"""Why a private Redis cannot run."""

import errno
from pathlib import Path


class RedisProblem(Exception):
    """One line, for the operator. Anybody may read `summary`, so it names no path."""

    def __init__(self, message: str, summary: str = "The server's log says why.") -> None:
        super().__init__(message)
        self.summary = summary


class FolderInUse(RedisProblem):
    pass


class UnreadableFormat(RedisProblem):
    """This program cannot read the data, and has changed nothing. Another one may."""


def disk_full(folder: Path) -> RedisProblem:
    message = f"The disk that holds {folder} is full. Nothing is lost: make room on it."
    return RedisProblem(message, "Its disk is full.")


def unusable(folder: Path, error: OSError) -> RedisProblem:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(folder)
    culprit = f" ({error.filename})" if error.filename and error.filename != str(folder) else ""
    return RedisProblem(f"Cannot use {folder} as the data folder: {error.strerror}{culprit}.")
