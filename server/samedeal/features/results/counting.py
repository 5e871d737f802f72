"""Counts results into the derived data. Any number of processes may do so at once."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from samedeal.features.results.counted import amend
from samedeal.features.results.derived import Command, DerivedStore
from samedeal.features.results.extensions import Projection
from samedeal.features.results.log import ResultLog
from samedeal.features.results.result import Result
from samedeal.web.extensions import Extensions

# Redis does nothing else during a step, so a step is kept to a few milliseconds.
RESULTS_A_STEP = 25

# Gives what to count in place of the results that follow a cursor.
Complete: TypeAlias = Callable[[int, Sequence[Result]], Awaitable[Sequence[Result]]]


class ResultCounter:
    def __init__(self, results: ResultLog, extensions: Extensions) -> None:
        self._results = results
        self._projections = extensions.of(Projection)

    async def count(self, derived: DerivedStore, cursor: int, results: Sequence[Result]) -> None:
        """Counts these in place of the results that follow `cursor`, in one step.

        Those without runs count for nothing.
        """
        logged = await self._results.after(cursor, len(results))
        # A failover may have lost results since the caller read them.
        if len(logged) == len(results):
            await self._count(derived, cursor, logged, results)

    async def catch_up(self, derived: DerivedStore, complete: Complete | None = None) -> None:
        while True:
            cursor = await derived.cursor()
            logged = await self._results.after(cursor, RESULTS_A_STEP)
            if not logged:
                return
            results = await complete(cursor, logged) if complete else logged
            await self._count(derived, cursor, logged, results)

    async def _count(
        self,
        derived: DerivedStore,
        cursor: int,
        logged: Sequence[Result],
        results: Sequence[Result],
    ) -> None:
        for projection in self._projections:
            if projection.annotate:
                results = await projection.annotate(derived, results)
        commands: list[Command] = []
        for serial, (original, result) in enumerate(zip(logged, results, strict=True), cursor + 1):
            commands += amend(serial, original, result)
            if result.runs:
                for projection in self._projections:
                    commands += projection.count(serial, result)
        await derived.advance(cursor, results, commands)
