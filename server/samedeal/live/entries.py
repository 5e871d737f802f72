"""An event as a stream entry: the id is `<seq>-<at>`, and the value a MessagePack array."""

from collections.abc import Iterable
from typing import TypeAlias
from zlib import crc32

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from samedeal.race import events
from samedeal.race.events import Event
from samedeal.race.versions import NeedsNewerVersion, convert_known, require_playable

Entry: TypeAlias = tuple[bytes, bytes]

# An array starts with its type's place in this list, so types are only ever added last.
TYPES: tuple[type[Event], ...] = (
    events.Created,
    events.Dealt,
    events.Joined,
    events.Left,
    events.Readied,
    events.Countdown,
    events.Started,
    events.Moved,
    events.Undone,
    events.SentHome,
    events.Stopped,
    events.Hinted,
    events.Interrupted,
    events.Finished,
    events.Cancelled,
)
_TAGS = {kind: tag for tag, kind in enumerate(TYPES)}
_pack = msgpack.Encoder().encode
_unpack = msgpack.Decoder().decode


class Head(Struct, frozen=True, gc=False):
    """A log's length and running checksum. After a failover, length alone could mislead."""

    length: int = 0
    checksum: int = 0

    def __bytes__(self) -> bytes:
        return b"%d:%d" % (self.length, self.checksum)

    def after(self, entries: Iterable[Entry]) -> "Head":
        length, checksum = self.length, self.checksum
        for entry_id, value in entries:
            length, checksum = length + 1, crc32(entry_id + value, checksum)
        return Head(length, checksum)


def encode(event: Event) -> Entry:
    seq, at, *fields = astuple(event)
    return b"%d-%d" % (seq, at), _pack((_TAGS[type(event)], *fields))


def decode(entry: Entry) -> Event:
    """Raises `NeedsNewerVersion` for an entry that a newer release wrote."""
    entry_id, value = entry
    tag, *values = _unpack(value)
    if tag >= len(TYPES):
        raise NeedsNewerVersion(f"event type {tag}")
    event_type = TYPES[tag]
    values = [*map(int, entry_id.split(b"-")), *values]
    fields = dict(zip(event_type.__struct_fields__, values, strict=False))
    if event_type is events.Created:
        require_playable(fields)
    event: Event = convert_known(fields, event_type, "a value in its log")
    return event
