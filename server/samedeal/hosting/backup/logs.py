"""How a log lies in a backup: its head, and then its entries, wherever it was kept."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from samedeal.hosting.backup.file import Part
from samedeal.hosting.batches import PAGE
from samedeal.hosting.log_kinds import LOG_KINDS, LogKind
from samedeal.infra.event_log import Entry, Head
from samedeal.infra.keys import LogKeys, is_id

_KIND_OF_HEAD = {kind.head: kind for kind in LOG_KINDS}
_own_key = re.compile(r"sd:\{\d+\}:([a-z-]+):([^:]+)").fullmatch


@dataclass
class BackedUpLog:
    kind: LogKind
    keys: LogKeys
    head: bytes
    expires_at: int | None
    entries: list[Entry] = field(default_factory=list)

    @property
    def is_sound(self) -> bool:
        return bytes(Head().after(self.entries)) == self.head

    def parts(self) -> Iterator[Part]:
        yield Part(self.keys.head, "string", [[self.head]], self.expires_at)
        for first in range(0, len(self.entries), PAGE):
            items = [[each, b"e", value] for each, value in self.entries[first : first + PAGE]]
            yield Part(self.keys.log, "stream", items, self.expires_at)


def assemble_logs(parts: Iterable[Part]) -> Iterator[BackedUpLog | Part]:
    """Yields each log once it is as long as its head says, and other parts as they come.

    The parts of a few logs may alternate. A damaged log may come last, or be followed by parts.
    """
    begun: dict[str, BackedUpLog] = {}
    for part in parts:
        if log := _begun_by(part):
            begun[log.keys.log] = log
        elif part.type == "stream" and (log := begun.get(part.key)):
            log.entries += ((item[0], item[-1]) for item in part.items)
            if len(log.entries) >= _length(log.head):
                yield begun.pop(part.key)
        else:
            yield part
    yield from begun.values()


def sound_logs(parts: Iterable[Part], log_ids: Container[str]) -> Iterator[BackedUpLog]:
    """Those of these logs that a backup has undamaged."""
    for each in assemble_logs(parts):
        if isinstance(each, BackedUpLog) and each.keys.id in log_ids and each.is_sound:
            yield each


def _begun_by(part: Part) -> BackedUpLog | None:
    """None unless the part is a log's head."""
    key = _own_key(part.key)
    if key and part.type == "string" and key[1] in _KIND_OF_HEAD and is_id(key[2]):
        kind = _KIND_OF_HEAD[key[1]]
        return BackedUpLog(kind, kind.keys(key[2]), part.items[0][0], part.expires_at)
    return None


def _length(head: bytes) -> int:
    length = head.partition(b":")[0]
    return int(length) if length.isdigit() else 0
