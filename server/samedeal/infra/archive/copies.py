"""The name and the format of a log's copy, which `docs/archive.md` describes."""

import gzip
import zlib
from collections.abc import Sequence
from typing import TypeAlias

from msgspec import MsgspecError, Raw, Struct, msgpack

from samedeal.infra.keys import LogKeys
from samedeal.race.versions import NeedsNewerVersion

Entries: TypeAlias = Sequence[tuple[bytes, bytes]]

FORMAT = "samedeal-log/1"


class _Copy(Struct, array_like=True):
    format: str
    id: str
    entries: Raw


def copy_name(keys: LogKeys, head: bytes) -> str:
    """It holds the head, so a log with another ending never replaces this copy."""
    version = head.decode().replace(":", "-")
    return f"{keys.kind}s/{keys.id[:2]}/{keys.id}-{version}.msgpack.gz"


def pack(log_id: str, entries: Entries) -> bytes:
    copy = _Copy(FORMAT, log_id, Raw(msgpack.encode(entries)))
    return gzip.compress(msgpack.encode(copy), compresslevel=6, mtime=0)


def unpack(log_id: str, data: bytes) -> list[tuple[bytes, bytes]] | None:
    """None if it is damaged, or is another log's. Raises `NeedsNewerVersion`."""
    try:
        copy = msgpack.decode(gzip.decompress(data), type=_Copy)
        if copy.format != FORMAT:
            raise NeedsNewerVersion(f"the archive's format {copy.format:.30}")
        entries = msgpack.decode(copy.entries, type=list[tuple[bytes, bytes]])
    except (OSError, EOFError, zlib.error, MsgspecError):
        return None
    return entries if copy.id == log_id else None
