"""Writes a finished tournament's record while it is sent, with one race in memory at a time."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence

from samedeal.features.records.signing_keys import SigningKeys
from samedeal.features.tournaments.logs import CODEC, TournamentKeys, TournamentLogs
from samedeal.infra.event_log import Entry, Head
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.infra.keys import RaceKeys
from samedeal.infra.workers import Arguments, Result
from samedeal.live.entries import decode
from samedeal.live.finished import LONG_LOG_EVENTS
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.records.tournaments import record

# A few milliseconds of work, which need not wait for a worker.
_EVENTS_IN_PLACE = 200
_CHECKED_AT_ONCE = 16


class TournamentExporter:
    def __init__(
        self,
        store: Store,
        logs: TournamentLogs,
        signing_keys: SigningKeys,
        jobs: JobQueue,
    ) -> None:
        self._store = store
        self._logs = logs
        self._signing_keys = signing_keys
        self._jobs = jobs

    async def parts(self, tournament_id: str, asker: str) -> AsyncGenerator[bytes]:
        """The file. Names and the key are read once, so that all its parts agree."""
        log = (await self._logs.catch_up(TournamentKeys(tournament_id), Head())).entries
        race_ids, people = await self._run(asker, _contents, log)
        await self._require_races(race_ids)
        names, secret = await self._store.players.names(people), await self._signing_keys.secret()
        yield await self._run(asker, _start, log, tournament_id, names)
        digests: list[str] = []
        for race_id in race_ids:
            entries = await self._store.logs.read_entries(race_id)
            if len(entries) <= _EVENTS_IN_PLACE:
                text, digest = _race(entries, race_id, names, secret)
            else:
                text, digest = await self._run(asker, _race, entries, race_id, names, secret)
            yield b"," + text if digests else text
            digests.append(digest)
        yield await self._run(asker, _end, log, tournament_id, names, digests, secret)

    async def _require_races(self, race_ids: Sequence[str]) -> None:
        """Once the answer has begun, it can no longer say what is wrong."""
        for first in range(0, len(race_ids), _CHECKED_AT_ONCE):
            batch = race_ids[first : first + _CHECKED_AT_ONCE]
            await asyncio.gather(*map(self._require_race, map(RaceKeys, batch)))

    async def _require_race(self, keys: RaceKeys) -> None:
        location = await self._store.logs.locate(keys)
        if location.head is None:
            raise Refusal.of("tournament_race_lost", race=keys.id)
        if location.archived:
            await self._store.logs.read_copy(keys, location.head)

    async def _run(
        self,
        asker: str,
        function: Callable[[list[Entry], *Arguments], Result],
        log: list[Entry],
        *arguments: *Arguments,
    ) -> Result:
        long = len(log) > LONG_LOG_EVENTS
        return await self._jobs.run(
            function, log, *arguments, priority=Priority.NORMAL, asker=asker, long=long
        )


def _contents(entries: list[Entry]) -> tuple[list[str], set[str]]:
    log = list(map(CODEC.decode, entries))
    return list(record.counted_races(log).values()), record.people_in(log)


def _start(entries: list[Entry], tournament_id: str, names: Mapping[str, str]) -> bytes:
    return record.write_start(tournament_id, list(map(CODEC.decode, entries)), names)


def _race(
    entries: list[Entry], race_id: str, names: Mapping[str, str], secret: bytes
) -> tuple[bytes, str]:
    return record.write_race(race_id, list(map(decode, entries)), names, secret)


def _end(
    entries: list[Entry],
    tournament_id: str,
    names: Mapping[str, str],
    digests: Sequence[str],
    secret: bytes,
) -> bytes:
    return record.write_end(tournament_id, list(map(CODEC.decode, entries)), names, digests, secret)
