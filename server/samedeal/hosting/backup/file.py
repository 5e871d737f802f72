"""The backup file: gzipped lines of JSON. A header, then parts, then a digest of all before it."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import IO, Annotated, Literal, TypeAlias

from msgspec import Meta, MsgspecError, Struct, json

# The two are laid out alike. But a release that reads only the first would import tournaments and
# races of format 2 without resuming them, so it must refuse the file.
FORMAT = "samedeal-backup/2"
KNOWN_FORMATS = ("samedeal-backup/1", FORMAT)
LINE_BYTES = 64 * 1024 * 1024

KeyType: TypeAlias = Literal["string", "list", "set", "hash", "zset", "stream"]
Item: TypeAlias = list[bytes]

_HEADER_BYTES = 4096
_UNREADABLE = (MsgspecError, UnicodeDecodeError, RecursionError)


class BackupProblem(Exception):
    """The message is one line, for the operator."""


class Header(Struct):
    format: str
    exported_at: int = 0
    samedeal: str = ""


class Part(Struct, tag_field="line", tag="part", omit_defaults=True):
    """Some of a key's items. Each is the words after the key in the command that adds it."""

    key: Annotated[str, Meta(pattern="^sd:")]
    type: KeyType
    items: list[Item]
    expires_at: int | None = None


class _End(Struct, tag_field="line", tag="end"):
    sha256: str


_decode_line = json.Decoder(Part | _End).decode


@contextmanager
def write_parts(file: IO[bytes], header: Header) -> Iterator[Callable[[Part], None]]:
    """Yields a function that adds a part. If the block raises, `read_parts` refuses the file."""
    digest = sha256()

    def add(entry: Header | Part | _End) -> None:
        line = json.encode(entry) + b"\n"
        digest.update(line)
        lines.write(line)

    with gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=file) as lines:
        add(header)
        yield add
        add(_End(digest.hexdigest()))


def read_parts(file: IO[bytes]) -> Iterator[Part]:
    """Reads from the file's start. The digest is checked only after the last part."""
    file.seek(0)
    if file.read(2) != b"\x1f\x8b":
        raise BackupProblem("It is not a Samedeal backup, or has been unpacked: gzip it again.")
    file.seek(0)
    try:
        with gzip.GzipFile(mode="rb", fileobj=file) as lines:
            yield from _parts(lines)
    except EOFError:
        raise BackupProblem("It is cut short: its end is missing.") from None
    except (gzip.BadGzipFile, zlib.error, *_UNREADABLE):
        raise BackupProblem("It is damaged: it has changed since it was exported.") from None


def _parts(lines: gzip.GzipFile) -> Iterator[Part]:
    header = lines.readline(_HEADER_BYTES)
    _check_format(header)
    digest = sha256(header)
    while line := lines.readline(LINE_BYTES):
        entry = _decode_line(line)
        if isinstance(entry, _End):
            if entry.sha256 != digest.hexdigest() or lines.read(1):
                raise gzip.BadGzipFile
            return
        digest.update(line)
        yield entry
    raise EOFError


def _check_format(line: bytes) -> None:
    try:
        found = json.decode(line, type=Header).format
    except _UNREADABLE:
        found = ""
    if not found.startswith("samedeal-backup/"):
        raise BackupProblem("It is not a Samedeal backup.")
    if found not in KNOWN_FORMATS:
        raise BackupProblem(f"It has format {found[:40]}, which needs a newer Samedeal.")
