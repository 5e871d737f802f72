"""An aggregate's log: one Redis stream, appended to by compare-and-set and never trimmed.

A log that has ended may move to the archive, and is then read from there.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar
from zlib import crc32

import structlog
from msgspec import Struct, msgpack
from msgspec.structs import astuple

from samedeal.infra.archive.archive import Archive
from samedeal.infra.archive.copies import copy_name
from samedeal.infra.archive.problems import BadCopy, NoArchive
from samedeal.infra.clock import Clock
from samedeal.infra.group_commit import GroupCommit
from samedeal.infra.keys import PARTITIONS, LogKeys, archived_key
from samedeal.infra.redis.database import Argument, Database, Script
from samedeal.protocol.errors import Refusal
from samedeal.race.versions import NeedsNewerVersion, convert_known

# A stream entry. Its id is `<seq>-<at>`, and its value a MessagePack array.
Entry: TypeAlias = tuple[bytes, bytes]
# A Redis command that is run with an append. Its key is second, and in the log's partition.
Effect: TypeAlias = tuple[str, str, *tuple[Argument, ...]]
# What a node says of its sockets on a log: how many spectate, or that none is left.
Presence: TypeAlias = int | Literal["gone"]

PRESENCE_LEASE_MS = 60_000
# What is on the public listing, and until when each of those has a participant connected.
LISTED, ATTENDED_UNTIL = "listed", "viewers:lobbies"
# It stays attended this long after its last socket has closed, so that a reload does not hide it.
LINGER_MS = 3000

_PAGE = 250
_APPEND, _READ = Script(__package__, "append"), Script(__package__, "read")
_LOCATE, _ENDS = Script(__package__, "locate"), Script(__package__, "ends")
_pack, _unpack = msgpack.Encoder().encode, msgpack.Decoder().decode


class AggregateState(Protocol):
    @property
    def at(self) -> int:
        """The time of its last event."""

    @property
    def deadline(self) -> int | None:
        """When it next changes by itself."""

    @property
    def over(self) -> bool:
        """Whether its log has ended."""


State = TypeVar("State", bound=AggregateState)
Event = TypeVar("Event", bound=Struct)


class EventCodec(Generic[Event]):
    """An event's first fields are `seq` and `at`. It is stored with its type's index in `types`."""

    def __init__(
        self, types: Sequence[type[Event]], check_first: Callable[[Mapping[str, Any]], None]
    ) -> None:
        self._types = types
        self._tags = {kind: tag for tag, kind in enumerate(types)}
        self._check_first = check_first

    def encode(self, event: Event) -> Entry:
        fields = astuple(event)
        return b"%d-%d" % fields[:2], _pack((self._tags[type(event)], *fields[2:]))

    def decode(self, entry: Entry) -> Event:
        """Raises `NeedsNewerVersion` for an entry that a newer release wrote."""
        entry_id, value = entry
        tag, *values = _unpack(value)
        if tag >= len(self._types):
            raise NeedsNewerVersion(f"event type {tag}")
        event_type = self._types[tag]
        values = [*map(int, entry_id.split(b"-")), *values]
        fields = dict(zip(event_type.__struct_fields__, values, strict=False))
        if tag == 0:
            self._check_first(fields)
        event: Event = convert_known(fields, event_type, "a value in its log")
        return event


@dataclass(frozen=True)
class Aggregate(Generic[State, Event]):
    """Whatever is kept as a log, as pure functions. `missing` refuses an id that has no log."""

    kind: str
    codec: EventCodec[Event]
    fold: Callable[[Iterable[Event]], State]
    decide: Callable[[State, str | None, Any, int], Event | None]
    due: Callable[[State, int], Event | None]
    evolve: Callable[[State, Event], State]
    missing: Callable[[], Refusal]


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


class Location(Struct, frozen=True, gc=False):
    """Where a log is, and its stored head, which is None if there is no such log."""

    head: bytes | None
    archived: bool


class Tail(Struct):
    """What a reader had not seen. With `from_start`, it must forget what it had."""

    head: Head
    entries: list[Entry]
    from_start: bool
    watching_elsewhere: int = 0
    players_elsewhere: frozenset[str] = frozenset()
    successor: str | None = None


class DamagedLog(Refusal, ValueError):
    """A log that does not match its checksum."""

    def __init__(self) -> None:
        super().__init__(*Refusal.of("race_unreadable", retry_after_ms=5000).args)


class EventLog(Generic[State, Event]):
    """Every log of one aggregate. `effects` gives what else changes from one state to the next."""

    def __init__(
        self,
        aggregate: Aggregate[State, Event],
        database: Database,
        clock: Clock,
        node: str,
        effects: Callable[[Any, State | None, State], Iterable[Effect]],
        archive: Archive | None = None,
    ) -> None:
        self.archive = archive
        self.aggregate = aggregate
        self.clock = clock
        self.group_commit = GroupCommit()
        self._database = database
        self._node = node
        self._effects = effects

    async def append(
        self,
        keys: LogKeys,
        head: Head,
        events: Sequence[Event],
        before: State | None,
        after: State,
        insist: bool = False,
    ) -> Head | None:
        """The new head, or None if the log is no longer at `head`.

        To `insist` reserves the next append for this node, should this one lose.
        """
        entries = list(map(self.aggregate.codec.encode, events))
        new_head = head.after(entries)
        touched = [keys.head, keys.log, keys.viewers, keys.reservation]
        if not head.length:
            touched.append(keys.archived)
        arguments: list[Argument] = [bytes(head), bytes(new_head), self._node, keys.channels]
        arguments += (keys.id, int(insist), len(entries))
        for entry in entries:
            arguments += entry
        for effect in self._effects(keys, before, after):
            touched.append(effect[1])
            arguments += (len(effect), *effect)
        if not await self._database.run(_APPEND, touched, *arguments):
            return None
        if after.over:
            self._on_over(keys.id, after)
        return new_head

    async def catch_up(
        self,
        keys: LogKeys,
        head: Head,
        presence: Presence | None = None,
        players: Sequence[str] = (),
    ) -> Tail:
        """The entries after `head`. A `presence`, with its `players`, lasts `PRESENCE_LEASE_MS`."""
        tail = Tail(head, [], not head.length)
        while True:
            stored, page, tail.watching_elsewhere, others, successor = await self._read_page(
                keys, tail.head.length + 1, presence, players
            )
            entries: list[Entry] = [(entry_id, fields[1]) for entry_id, fields in page]
            if stored is None:
                location = await self.locate(keys)
                if location.head is None:
                    raise self.aggregate.missing()
                if not location.archived:
                    continue
                stored, entries = location.head, []
                await self._catch_up_with_copy(keys, stored, tail)
            tail.head = tail.head.after(entries)
            tail.entries += entries
            if bytes(tail.head) == stored:
                tail.successor = successor and successor.decode()
                tail.players_elsewhere = frozenset(others.decode().split())
                return tail
            if len(entries) < _PAGE:
                if tail.from_start:
                    _report_damage(keys.id)
                    raise DamagedLog
                # A failover has lost part of what this reader saw.
                tail = Tail(Head(), [], True)

    async def stored_head(self, keys: LogKeys) -> bytes | None:
        """It changes whenever the log does, so it tells whether a copy is current."""
        return (await self.locate(keys)).head

    async def locate(self, keys: LogKeys) -> Location:
        """It asks Redis alone."""
        head, archived = await self._database.run(_LOCATE, (keys.head, keys.archived), keys.id)
        return Location(head or archived, not head and bool(archived))

    async def ids(self) -> AsyncIterator[str]:
        """Every log, at least once, even if it moves to the archive meanwhile."""
        async for log_id in self.ids_in_redis():
            yield log_id
        async for log_id, _head in self.archived_heads():
            yield log_id

    async def ids_in_redis(self) -> AsyncIterator[str]:
        """Each at least once."""
        async for key in self._database.scan(f"sd:{{*}}:{self.aggregate.kind}:*"):
            yield key.rpartition(":")[2]

    async def archived_heads(self) -> AsyncIterator[tuple[str, bytes]]:
        """Each archived log's id and head, at least once. It asks Redis alone."""
        for partition in PARTITIONS:
            key, cursor = archived_key(partition, self.aggregate.kind), None
            while cursor != b"0":
                cursor, found = await self._database.call("HSCAN", key, cursor or 0, "COUNT", _PAGE)
                for log_id, head in zip(found[::2], found[1::2], strict=True):
                    yield log_id.decode(), head

    async def read_copy(self, keys: LogKeys, head: bytes) -> list[Entry]:
        """An archived log, checked against its head. Raises `ArchiveProblem`."""
        if self.archive is None:
            raise NoArchive
        entries = await self.archive.read(keys, head)
        if bytes(await _head_of(entries)) != head:
            problem = BadCopy.damaged(keys.id, copy_name(keys, head))
            self.archive.report_unread(problem)
            raise problem
        return entries

    async def last_event(self, keys: LogKeys) -> Event | None:
        """Not checked against the head, so only a hint of what a full read would find."""
        entries = await self.both_ends(keys, first=0)
        return self.aggregate.codec.decode(entries[-1]) if entries else None

    async def both_ends(self, keys: LogKeys, first: int) -> list[Entry]:
        """The `first` entries and the last one, unchecked. Empty if there is no such log."""
        opening, last, archived = await self._database.run(
            _ENDS, (keys.log, keys.archived), keys.id, first
        )
        if archived and not last:
            entries = await self.read_copy(keys, archived)
            return [*entries[:first], entries[-1]]
        return [(entry_id, fields[1]) for entry_id, fields in (opening or []) + last]

    async def decoded_pages(self, entries: Sequence[Entry]) -> AsyncIterator[list[Event]]:
        async for page in _pages(entries):
            yield list(map(self.aggregate.codec.decode, page))

    def _on_over(self, log_id: str, state: State) -> None:
        """Called when this node has appended a log's last event."""

    async def _catch_up_with_copy(self, keys: LogKeys, head: bytes, tail: Tail) -> None:
        """A reader that has the whole log already needs no archive."""
        if bytes(tail.head) == head:
            return
        entries, seen = await self.read_copy(keys, head), tail.head
        if not tail.from_start and await _head_of(entries[: seen.length]) == seen:
            tail.entries += entries[seen.length :]
        else:
            tail.entries, tail.from_start = entries, True
        tail.head = Head(*map(int, head.split(b":")))

    async def _read_page(
        self, keys: LogKeys, first: int, presence: Presence | None, players: Sequence[str]
    ) -> Any:
        listing = (keys.shared(LISTED), keys.shared(ATTENDED_UNTIL))
        return await self._database.run(
            _READ,
            (keys.head, keys.log, keys.viewers, keys.successor, *listing),
            *(first, _PAGE, self._node, keys.channels, keys.id),
            *("" if presence is None else presence, self.clock.now(), PRESENCE_LEASE_MS),
            *(" ".join(players), LINGER_MS),
        )


async def _pages(entries: Sequence[Entry]) -> AsyncIterator[Sequence[Entry]]:
    """Other tasks run between pages, so that a long log does not hold them up."""
    for start in range(0, len(entries), _PAGE):
        if start:
            await asyncio.sleep(0)
        yield entries[start : start + _PAGE]


async def _head_of(entries: Sequence[Entry]) -> Head:
    head = Head()
    async for page in _pages(entries):
        head = head.after(page)
    return head


@lru_cache(maxsize=1024)
def _report_damage(log_id: str) -> None:
    """Once for each log, since an overdue one is read again and again."""
    structlog.get_logger().error("race_damaged", race=log_id, cure="Run samedeal repair.")
