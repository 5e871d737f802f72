"""Counts results into the derived data. Any number of processes may do so at once."""

from collections.abc import Sequence

from samedeal.features.results.counted import store_result
from samedeal.features.results.derived import Command, DerivedStore
from samedeal.features.results.extensions import Projection
from samedeal.features.results.log import ResultLog
from samedeal.features.results.result import Result
from samedeal.web.extensions import Extensions

# Redis does nothing else during a step, so a step is kept to a few milliseconds.
RESULTS_A_STEP = 25


class ResultCounter:
    def __init__(self, results: ResultLog, extensions: Extensions) -> None:
        self._results = results
        self._projections = extensions.of(Projection)

    async def count(self, derived: DerivedStore, cursor: int, results: Sequence[Result]) -> None:
        """Counts the results that follow `cursor`, in one step. Those without runs are skipped."""
        for projection in self._projections:
            if projection.annotate:
                results = await projection.annotate(derived, results)
        commands: list[Command] = []
        for serial, result in enumerate(results, cursor + 1):
            if result.runs:
                commands.append(store_result(serial, result))
                for projection in self._projections:
                    commands += projection.count(serial, result)
        await derived.advance(cursor, results, commands)

    async def catch_up(self, derived: DerivedStore) -> None:
        while True:
            cursor = await derived.cursor()
            uncounted = await self._results.after(cursor, RESULTS_A_STEP)
            if not uncounted:
                return
            await self.count(derived, cursor, uncounted)
