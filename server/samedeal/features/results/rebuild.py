"""Derives all data anew from the races' logs, while servers go on using the old generation."""

import asyncio
from collections.abc import Callable
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from samedeal.features.results.counting import RESULTS_A_STEP, ResultCounter
from samedeal.features.results.derived import DerivedStore
from samedeal.features.results.log import ResultLog
from samedeal.features.results.result import Result
from samedeal.features.results.verifier import InvalidLog, MissingLog, ResultVerifier
from samedeal.infra.jobs import JobQueue
from samedeal.infra.workers import Workers
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.race.versions import NeedsNewerVersion
from samedeal.web.extensions import Extensions

_INDEXED_AT_ONCE = 1000


class RebuildReport(Struct):
    """`found` counts the races that the result log lacked. `invalid` says why a race is skipped.

    `newer` has the races that are left for a newer release to count, with what is unknown of each.
    """

    counted: int = 0
    found: int = 0
    invalid: dict[str, str] = {}
    newer: dict[str, str] = {}


async def rebuild_results(
    store: Store,
    extensions: Extensions,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> RebuildReport:
    """When it returns, every race that had finished is counted, and the new generation is live.

    Raises `Refusal`, and leaves the live generation, where the new one would lack a result: one
    that a newer release recorded, or whose log is in an archive that is away.
    """
    with closing(Workers()) as workers:
        verifier = ResultVerifier(store.logs, JobQueue(workers), extensions)
        try:
            return await _Rebuild(store, verifier, extensions).run(progress)
        except NeedsNewerVersion as newer:
            raise Refusal.of("results_need_newer_version", unknown=newer.unknown) from None


class _Rebuild:
    def __init__(self, store: Store, verifier: ResultVerifier, extensions: Extensions) -> None:
        self._store = store
        self._verifier = verifier
        self._results = ResultLog(store.database)
        self._counter = ResultCounter(self._results, extensions)
        self._report = RebuildReport()
        self._repeated: set[int] = set()

    async def run(self, progress: Callable[[int, int], object]) -> RebuildReport:
        await self._append_missing(await self._index_results())
        pending = await DerivedStore(self._store.database).new_generation()
        total = await self._results.count()
        while (cursor := await pending.cursor()) < total:
            progress(cursor, total)
            logged = await self._results.after(cursor, RESULTS_A_STEP)
            if not logged:
                break  # A failover has lost the last results.
            verified = (self._verify_again(*each) for each in enumerate(logged, cursor + 1))
            await self._counter.count(pending, cursor, await asyncio.gather(*verified))
        # Results that were appended meanwhile have just been verified by a server.
        while not await pending.publish():
            await self._counter.catch_up(pending)
        progress(total, total)
        await pending.discard_retired()
        self._report.counted += total
        return self._report

    async def _index_results(self) -> set[str]:
        """A torn write can have appended a race twice. Only its later serial counts."""
        logged: dict[str, int] = {}
        serial = 0
        while page := await self._results.after(serial, _INDEXED_AT_ONCE):
            await self._results.index(serial + 1, page)
            for result in page:
                serial += 1
                if result.race in logged:
                    self._repeated.add(logged[result.race])
                logged[result.race] = serial
        return set(logged)

    async def _append_missing(self, logged: set[str]) -> None:
        """Finished races whose outbox entry is waiting or was lost, in the order they ended."""
        others = {race_id async for race_id in self._store.logs.ids() if race_id not in logged}
        verified = [await self._verify(race_id, logged=False) for race_id in others]
        missing = sorted(filter(None, verified), key=lambda result: (result.at, result.race))
        for first in range(0, len(missing), RESULTS_A_STEP):
            await self._results.append(missing[first : first + RESULTS_A_STEP])
        self._report.found = len(missing)

    async def _verify_again(self, serial: int, logged: Result) -> Result:
        """Only the order is taken from the results; all else comes from the log."""
        if serial not in self._repeated:
            if result := await self._verify(logged.race):
                return result
            self._report.invalid.setdefault(logged.race, "Its log has lost its end.")
        self._report.counted -= 1
        return replace(logged, runs=())

    async def _verify(self, race_id: str, logged: bool = True) -> Result | None:
        """A race that is not `logged` as a result may be cancelled, and so expire at any time."""
        try:
            return await self._verifier.result(race_id)
        except InvalidLog as fault:
            if logged or not isinstance(fault, MissingLog):
                self._report.invalid[race_id] = str(fault)
        except NeedsNewerVersion as newer:
            if logged:
                raise
            self._report.newer[race_id] = newer.unknown
        return None
