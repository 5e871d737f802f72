"""Reads Redis's append-only files, and removes from them the writes that a crash tore.

Redis writes a script's changes between MULTI and EXEC. When a crash cuts that short, Redis skips
the transaction as it loads, but leaves its start in the file. The next EXEC closes it, so the load
after that applies a write that was never acknowledged, underneath those that were.
"""

import mmap
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeAlias

from hiredis import ProtocolError, Reader, pack_command

from samedeal.infra.disk import replace_durably

FOLDER_NAME = "appendonlydir"
MANIFEST_NAME = "appendonly.aof.manifest"

Contents: TypeAlias = bytes | mmap.mmap

_CHUNK = 64 * 1024
_MULTI_BYTES = len(b"*1\r\n$5\r\nMULTI\r\n")
_SELECT = b"*2\r\n$6\r\nSELECT\r\n$1\r\n0\r\n"
_LATER_COMMAND = re.compile(rb"[\n\0]\*\d+\r\n\$\d+\r\n[A-Za-z]+\r\n")


class CorruptFile(Exception):
    """Commands follow bytes that cannot be read, so this is more than a torn last write."""

    def __init__(self, path: Path, offset: int) -> None:
        super().__init__(path, offset)
        self.path = path
        self.offset = offset


def listed_files(folder: Path, kind: str) -> list[Path]:
    """The manifest's base file (`b`) or its incremental files (`i`), oldest first."""
    manifest = folder / MANIFEST_NAME
    lines = manifest.read_text(errors="replace") if manifest.exists() else ""
    names = re.findall(rf"^file ([\w.-]+) seq \d+ type {kind}\b", lines, re.MULTILINE)
    return [folder / name for name in names]


def read_commands(folder: Path) -> Iterator[list[bytes]]:
    """Every command since the last rewrite, those of torn transactions included."""
    for path in listed_files(folder, "i"):
        with _mapped(path) as data:
            yield from (words for _, _, words in _commands(data))


def remove_torn_writes(folder: Path, copies: Path) -> list[Path]:
    """Make the files load as the data that Redis last served. No Redis may be running on them.

    Returns the files in `copies` that hold what was removed. It is safe to crash at any point,
    and to run it again. Raises `CorruptFile` or `OSError`.
    """
    paths, kept = listed_files(folder, "i"), []
    for place, path in enumerate(paths, 1):
        continued = any(later.stat().st_size for later in paths[place:])
        with _mapped(path) as data:
            if torn := _torn_spans(path, data, continued):
                removed = b"".join(data[span] for span in torn)
                # Named by content, so that a write which is torn at every restart leaves one copy.
                kept.append(copies / f"torn-write-{sha256(removed).hexdigest()[:12]}.aof")
                _write(kept[-1], [removed], like=path)
                _remove(path, data, torn)
    return kept


def _torn_spans(path: Path, data: Contents, continued: bool) -> list[slice]:
    """The byte ranges of the torn transactions that can be removed.

    Each run of Redis begins with SELECT. Since Redis 7.2, a MULTI may come just before it. A torn
    transaction stays once a later run has applied it and written more, since those writes may
    depend on it. `samedeal repair` undoes any harm that it did.
    """
    torn: list[slice] = []
    closed = end = 0  # The first `closed` of `torn` have an EXEC after them.
    opened: int | None = None
    for start, end, (name, *_) in _commands(data):
        if name == b"EXEC":
            opened, closed = None, len(torn)
        elif name == b"MULTI":
            if opened is not None:
                body = opened + _MULTI_BYTES
                body_is_a_later_run = _starts_run(data, body) and not _starts_run(data, end)
                torn.append(slice(opened, body if body_is_a_later_run else start))
            opened = start
        elif name == b"SELECT":
            torn, closed = torn[closed:], 0
            if opened is not None and start > opened + _MULTI_BYTES:
                torn.append(slice(opened, start))
                opened = None
    if _LATER_COMMAND.search(data, end):
        raise CorruptFile(path, end)
    if (last := end if opened is None else opened) < len(data):
        torn.append(slice(last, len(data)))
    return torn[closed:] if continued else torn


def _starts_run(data: Contents, offset: int) -> bool:
    return _SELECT.startswith(data[offset : offset + len(_SELECT)])


def _commands(data: Contents) -> Iterator[tuple[int, int, list[bytes]]]:
    """Each command's start, end and words, as far as they can be read."""
    reader, start = Reader(), 0
    with suppress(ProtocolError, TypeError, MemoryError):
        for offset in range(0, len(data), _CHUNK):
            reader.feed(data[offset : offset + _CHUNK])
            while words := reader.gets():
                # The reader gives no offsets, and takes any two bytes for the end of a line.
                packed = pack_command(tuple(words))
                end = start + len(packed)
                if data[start:end] != packed:
                    return
                yield start, end, words
                start = end


def _remove(path: Path, data: Contents, torn: list[slice]) -> None:
    if len(torn) == 1 and torn[0].stop == len(data):
        # Unlike a copy, this needs no room on the disk.
        with path.open("r+b") as file:
            file.truncate(torn[0].start)
            os.fsync(file.fileno())
    else:
        starts = [0, *(span.stop for span in torn)]
        stops = [*(span.start for span in torn), len(data)]
        _write(path, (data[span] for span in map(slice, starts, stops)), like=path)


def _write(path: Path, pieces: Iterable[bytes], like: Path) -> None:
    """Writes a file atomically, with the mode and owner of `like`."""
    partial = path.with_name("samedeal.partial")
    try:
        with partial.open("wb") as file:
            shutil.copymode(like, partial)
            if os.geteuid() == 0:
                os.chown(partial, like.stat().st_uid, like.stat().st_gid)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        replace_durably(partial, path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _mapped(path: Path) -> Iterator[Contents]:
    if not path.stat().st_size:
        yield b""
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data
