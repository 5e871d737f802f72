"""Verifies an uploaded record or list of moves in a worker process."""

import asyncio
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeAlias

from samedeal.infra.jobs import JobQueue, Priority
from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import MovesVerdict, TournamentVerdict, Verdict
from samedeal.records.tournaments.verifier import examine_tournament, is_tournament
from samedeal.records.verifier import verify

AnyVerdict: TypeAlias = Verdict | TournamentVerdict | MovesVerdict

_LONG_JOB_BYTES = 256 * 1024


async def verify_upload(jobs: JobQueue, data: bytes, merits: bool) -> AnyVerdict:
    if len(data) <= _LONG_JOB_BYTES:
        return await jobs.run(_verify, data, merits, priority=Priority.HIGH)
    # Pickling it for the worker would hold the GIL, and so the loop. Writing a file does not.
    try:
        with NamedTemporaryFile(prefix="samedeal-upload-") as file:
            await asyncio.to_thread(Path(file.name).write_bytes, data)
            return await jobs.run(
                _verify_file, file.name, merits, priority=Priority.HIGH, long=True
            )
    except OSError as error:
        raise Refusal.of(
            "cannot_store_file", problem=str(error.strerror), retry_after_ms=5000
        ) from None


def _verify_file(path: str, merits: bool) -> AnyVerdict:
    return _verify(Path(path).read_bytes(), merits)


def _verify(data: bytes, merits: bool) -> AnyVerdict:
    return examine_tournament([data]).verdict if is_tournament(data) else verify(data, merits)
