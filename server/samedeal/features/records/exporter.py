"""Builds, signs and compresses a finished race's record once for all its readers."""

import asyncio
import gzip
from collections.abc import Mapping
from functools import partial

from msgspec import Struct, msgpack

from samedeal.features.records.signing_keys import SigningKeys
from samedeal.infra.cache import VersionedCache
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.infra.pacer import Pacer
from samedeal.infra.players import Players
from samedeal.live.finished import LONG_LOG_EVENTS, FinishedRace
from samedeal.race.events import Event
from samedeal.records.record import export
from samedeal.records.signatures import public_key

# The longest possible record takes 11 MB in its two forms.
_CACHE_BYTES = 24 * 1024 * 1024
# A few milliseconds of work, which need not wait for a worker.
_EVENTS_SIGNED_IN_PLACE = 500


class RecordFile(Struct, frozen=True):
    plain: bytes
    gzipped: bytes

    def size(self) -> int:
        return len(self.plain) + len(self.gzipped)


class RecordExporter:
    def __init__(
        self, players: Players, signing_keys: SigningKeys, jobs: JobQueue, pacer: Pacer
    ) -> None:
        self._players = players
        self._signing_keys = signing_keys
        self._jobs = jobs
        self._cache = VersionedCache(_CACHE_BYTES, RecordFile.size, pacer)

    async def export(self, finished: FinishedRace) -> RecordFile:
        """A record depends only on the log, the names and the key, so those are its version."""
        names, secret = await asyncio.gather(
            self._players.names(finished.players), self._signing_keys.secret()
        )
        version = (finished.head, frozenset(names.items()), public_key(secret))
        build = partial(self._build, finished, names, secret)
        return await self._cache.get(finished.id, version, build)

    async def _build(
        self, finished: FinishedRace, names: Mapping[str, str], secret: bytes
    ) -> RecordFile:
        # Pickling a long log event by event would hold the loop several times as long.
        arguments = (finished.id, msgpack.encode(finished.events), names, secret)
        if len(finished.events) <= _EVENTS_SIGNED_IN_PLACE:
            return _write(*arguments)
        long = len(finished.events) > LONG_LOG_EVENTS
        return await self._jobs.run(_write, *arguments, priority=Priority.HIGH, long=long)


def _write(race_id: str, packed: bytes, names: Mapping[str, str], secret: bytes) -> RecordFile:
    plain = export(race_id, msgpack.decode(packed, type=list[Event]), names, secret)
    return RecordFile(plain, gzip.compress(plain, compresslevel=6, mtime=0))
