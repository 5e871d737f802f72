"""Signs and verifies records for a server, without holding up its live races."""

import asyncio
from collections.abc import Mapping
from contextlib import nullcontext
from itertools import takewhile
from pathlib import Path
from tempfile import NamedTemporaryFile

from msgspec import msgpack

from samedeal.features.records.signing_keys import SigningKeys
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.live.entries import Entry, decode
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import MovesVerdict, Verdict
from samedeal.race.events import Countdown
from samedeal.race.secrecy import require_revealed
from samedeal.race.state import Race
from samedeal.records.record import export, players_in
from samedeal.records.verifying import verify

# A few milliseconds of work, which should not queue behind a search for a deal.
_EVENTS_SIGNED_IN_PLACE = 500
_LONG_JOB_EVENTS = 10_000
_LONG_JOB_BYTES = 256 * 1024


class RecordSigner:
    def __init__(self, hub: Hub, jobs: JobQueue) -> None:
        self.signing = SigningKeys(hub.store.database)
        self._hub = hub
        self._jobs = jobs
        self._long_log = asyncio.Lock()

    async def revealed_race(self, race_id: str) -> Race:
        """Raises `Refusal` while its deal is secret."""
        race = await self._hub.race(race_id)
        require_revealed(race, self._hub.store.clock.now())
        return race

    async def record(self, race_id: str) -> bytes:
        race, store = await self.revealed_race(race_id), self._hub.store
        long = race.seq > _LONG_JOB_EVENTS
        # One long log is in memory at a time.
        async with self._long_log if long else nullcontext():
            entries = await store.logs.read_entries(race_id)
            lobby = takewhile(lambda event: not isinstance(event, Countdown), map(decode, entries))
            names = await store.players.names(players_in(lobby))
            secret = await self.signing.secret()
            # Pickling the largest log entry by entry would hold the loop for a tenth of a second.
            packed = msgpack.encode(entries)
            if len(entries) <= _EVENTS_SIGNED_IN_PLACE:
                return _export(race_id, packed, names, secret)
            return await self._jobs.run(
                _export, race_id, packed, names, secret, priority=Priority.HIGH, long=long
            )

    async def verdict(self, data: bytes) -> Verdict | MovesVerdict:
        if len(data) <= _LONG_JOB_BYTES:
            return await self._jobs.run(verify, data, priority=Priority.HIGH)
        # Pickling it for the worker would hold the GIL, and so the loop. Writing a file does not.
        try:
            with NamedTemporaryFile(prefix="samedeal-upload-") as file:
                await asyncio.to_thread(Path(file.name).write_bytes, data)
                return await self._jobs.run(
                    _verify_file, file.name, priority=Priority.HIGH, long=True
                )
        except OSError as error:
            reason = f"The server could not store the file to check it: {error.strerror}."
            raise Refusal("unavailable", reason, 5000) from None


def _verify_file(path: str) -> Verdict | MovesVerdict:
    return verify(Path(path).read_bytes())


def _export(race_id: str, packed: bytes, names: Mapping[str, str], secret: bytes) -> bytes:
    events = [decode(entry) for entry in msgpack.decode(packed, type=list[Entry])]
    return export(race_id, events, names, secret)
