"""Takes one log from Redis to the archive."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from msgspec import MsgspecError

from samedeal.features.tournaments.logs import SCHEDULE, TournamentKeys, TournamentLogs
from samedeal.features.tournaments.races import REPORTS
from samedeal.infra.archive.due import EndedLogs, forget
from samedeal.infra.archive.problems import NoArchive
from samedeal.infra.event_log import Effect, Entry, EventLog, Head, Tail
from samedeal.infra.keys import LogKeys, RaceKeys
from samedeal.infra.redis.database import Argument, Script
from samedeal.live.store import Store
from samedeal.race import events as race
from samedeal.race.versions import NeedsNewerVersion
from samedeal.tournament import events as tournament

KINDS: dict[str, type[RaceKeys | TournamentKeys]] = {"race": RaceKeys, "tournament": TournamentKeys}

_ENDINGS = (race.Finished, race.Cancelled, tournament.Finished)
_UNREADABLE = (NeedsNewerVersion, MsgspecError, ValueError, LookupError, TypeError)
# A log stays while it is in one of these sets, so that no result waits for an archive that is away.
_PENDING_WORK = {"race": ("outbox", REPORTS), "tournament": (SCHEDULE,)}
_NEVER = -1

_RELEASE = Script(__package__, "release")


class Outcome(Enum):
    MOVED = auto()
    # The league or a tournament has yet to take it, or it changed meanwhile.
    NOT_YET = auto()
    # It has not ended, will expire, is damaged, is a newer release's, or is not in Redis.
    NOT_TO_MOVE = auto()


def ended_at(logs: EventLog[Any, Any], entries: Sequence[Entry]) -> int | None:
    """None if the log has not ended, cannot be read, or is a newer release's."""
    with suppress(*_UNREADABLE):
        # The first event says whether a newer release wrote it.
        _first, last = map(logs.aggregate.codec.decode, (entries[0], entries[-1]))
        if isinstance(last, _ENDINGS):
            return last.at
    return None


class Mover:
    """Its methods raise `ArchiveProblem` or `Unavailable`. Several processes may repeat any."""

    def __init__(self, store: Store) -> None:
        self.logs: dict[str, EventLog[Any, Any]] = {
            "race": store.logs,
            "tournament": TournamentLogs(store),
        }
        self._store = store
        self._database = store.database
        self._ended = EndedLogs(store.database)
        # One log at a time, so that a live move never shares its round trip with many.
        self._reading = asyncio.Lock()

    async def move(self, keys: LogKeys) -> Outcome:
        """Moves a log that has ended, however lately."""
        call = self._database.call
        head: bytes | None = await call("GET", keys.head)
        expires_in, *pending = await asyncio.gather(
            call("PTTL", keys.log),
            *(call("ZSCORE", keys.shared(name), keys.id) for name in _PENDING_WORK[keys.kind]),
        )
        if head and any(pending):
            return Outcome.NOT_YET
        tail = await self._ended_log(keys, head) if head and expires_in == _NEVER else None
        if tail is None:
            await self._ended.drop(keys, head)
            return Outcome.NOT_TO_MOVE
        moved = await self._store_copy(keys, bytes(tail.head), tail.entries, may_be_new=False)
        return Outcome.MOVED if moved else Outcome.NOT_YET

    async def put(self, keys: LogKeys, entries: Sequence[Entry]) -> bool:
        """Stores a whole log straight in the archive, and so also mends a copy.

        False if Redis knows another log by this id. The caller sees to it that the log has ended.
        """
        return await self._store_copy(
            keys, bytes(Head().after(entries)), list(entries), may_be_new=True
        )

    async def _ended_log(self, keys: LogKeys, head: bytes) -> Tail | None:
        """All of it, if it is sound, has ended and is still at `head`."""
        logs = self.logs[keys.kind]
        with suppress(*_UNREADABLE):
            if isinstance(await logs.last_event(keys), _ENDINGS):
                async with self._reading:
                    tail = await logs.catch_up(keys, Head())
                if bytes(tail.head) == head and ended_at(logs, tail.entries) is not None:
                    return tail
        return None

    async def _store_copy(
        self, keys: LogKeys, head: bytes, entries: list[Entry], *, may_be_new: bool
    ) -> bool:
        if self._store.archive is None:
            raise NoArchive
        await self._store.archive.write(keys, head, entries)
        commands = list(self._commands(keys))
        touched = [keys.head, keys.log, keys.archived, *(command[1] for command in commands)]
        words: list[Argument] = [word for each in commands for word in (len(each), *each)]
        return bool(
            await self._database.run(_RELEASE, touched, keys.id, head, int(may_be_new), *words)
        )

    def _commands(self, keys: LogKeys) -> Iterator[Effect]:
        yield forget(keys)
        if isinstance(keys, RaceKeys):
            for extension in self._store.logs.effects.on_archive:
                yield from extension.commands(keys)
