"""Each race's log: one stream, appended to by compare-and-set and never trimmed."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import chain
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from samedeal.infra.clock import Clock
from samedeal.infra.keys import RaceKeys, is_id
from samedeal.infra.redis.database import Argument, Database, Script
from samedeal.live.effects import Effects
from samedeal.live.entries import Entry, Head, decode, encode
from samedeal.live.listing import ATTENDED_UNTIL, LINGER_MS, LISTED
from samedeal.protocol.errors import Refusal
from samedeal.race.events import Event
from samedeal.race.state import Race

# What a node says of its sockets on a race: how many spectate, or that none is left.
Presence: TypeAlias = int | Literal["gone"]

PRESENCE_LEASE_MS = 60_000
_PAGE = 250

_APPEND, _READ, _REMATCH = (
    Script(__package__, "append"),
    Script(__package__, "read"),
    Script(__package__, "rematch"),
)


class NoSuchRace(Refusal):
    def __init__(self) -> None:
        super().__init__(*Refusal.of("no_such_race").args)


class DamagedLog(ValueError):
    def __init__(self, race_id: str) -> None:
        super().__init__(f"The log of race {race_id} does not match its checksum.")


class Tail(Struct):
    """What a reader had not seen. With `from_start`, it must forget what it had."""

    head: Head
    entries: list[Entry]
    from_start: bool
    watching_elsewhere: int
    rematch: str | None
    players_elsewhere: frozenset[str] = frozenset()


def race_keys(race_id: str) -> RaceKeys:
    if not is_id(race_id):
        raise NoSuchRace
    return RaceKeys(race_id)


async def decoded_pages(entries: Sequence[Entry]) -> AsyncIterator[list[Event]]:
    """Other tasks run between pages, so that a long log does not hold up other races."""
    for start in range(0, len(entries), _PAGE):
        if start:
            await asyncio.sleep(0)
        yield [decode(entry) for entry in entries[start : start + _PAGE]]


class Logs:
    def __init__(self, database: Database, clock: Clock, node: str) -> None:
        self._database = database
        self._clock = clock
        self._node = node
        self.effects = Effects()
        self.on_finished: Callable[[str, Race], object] = lambda race_id, race: None

    async def append(
        self,
        keys: RaceKeys,
        head: Head,
        events: Sequence[Event],
        before: Race | None,
        after: Race,
        insist: bool = False,
    ) -> Head | None:
        """The new head, or None if the log is no longer at `head`.

        To `insist` reserves the next append for this node, should this one lose.
        """
        entries = list(map(encode, events))
        new_head = head.after(entries)
        touched = [keys.head, keys.log, keys.viewers, keys.turn]
        arguments: list[Argument] = [bytes(head), bytes(new_head), self._node, keys.channels]
        arguments += (keys.id, int(insist), len(entries), *chain(*entries))
        for effect in self.effects(keys, before, after):
            touched.append(effect[1])
            arguments += (len(effect), *effect)
        if not await self._database.run(_APPEND, touched, *arguments):
            return None
        if after.status == "finished":
            self.on_finished(keys.id, after)
        return new_head

    async def catch_up(
        self,
        keys: RaceKeys,
        head: Head,
        presence: Presence | None = None,
        players: Sequence[str] = (),
    ) -> Tail:
        """The entries after `head`. A `presence`, with its `players`, lasts `PRESENCE_LEASE_MS`."""
        tail = Tail(head, [], not head.length, 0, None)
        while True:
            stored, page, tail.watching_elsewhere, others, rematch = await self._read_page(
                keys, tail.head.length + 1, presence, players
            )
            if stored is None:
                raise NoSuchRace
            entries: list[Entry] = [(entry_id, fields[1]) for entry_id, fields in page]
            tail.head = tail.head.after(entries)
            tail.entries += entries
            if bytes(tail.head) == stored:
                tail.rematch = rematch and rematch.decode()
                tail.players_elsewhere = frozenset(others.decode().split())
                return tail
            if len(entries) < _PAGE:
                if tail.from_start:
                    raise DamagedLog(keys.id)
                # A failover has lost part of what this reader saw.
                tail = Tail(Head(), [], True, 0, None)

    async def read(self, race_id: str) -> list[Event]:
        """A whole log. Raises `NoSuchRace`."""
        entries = await self.read_entries(race_id)
        return [event async for page in decoded_pages(entries) for event in page]

    async def read_entries(self, race_id: str) -> list[Entry]:
        """A whole log, not decoded, which is cheap to hand to another process."""
        return (await self.catch_up(race_keys(race_id), Head())).entries

    async def race_ids(self) -> AsyncIterator[str]:
        """Every stored race, at least once."""
        async for key in self._database.scan("sd:{*}:race:*"):
            yield key.rpartition(":")[2]

    async def link_rematch(self, keys: RaceKeys, rematch: str) -> None:
        await self._database.run(
            _REMATCH, (keys.rematch, keys.viewers), rematch, keys.channels, keys.id
        )

    async def _read_page(
        self, keys: RaceKeys, first: int, presence: Presence | None, players: Sequence[str]
    ) -> Any:
        marks = [keys.shared("replicated")] if self._database.replicas else []
        listing = (keys.shared(LISTED), keys.shared(ATTENDED_UNTIL))
        return await self._database.run(
            _READ,
            (keys.head, keys.log, keys.viewers, keys.rematch, *listing, *marks),
            *(first, _PAGE, self._node, keys.channels, keys.id),
            *("" if presence is None else presence, self._clock.now(), PRESENCE_LEASE_MS),
            *(" ".join(players), LINGER_MS),
        )
