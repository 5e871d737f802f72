"""Derives the tables anew from the logs, while servers go on reading and writing the old ones."""

import asyncio
from collections.abc import Callable
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from samedeal.features.results.counting import RESULTS_A_STEP, catch_up, count
from samedeal.features.results.log import Result, Results
from samedeal.features.results.referee import Missing, Referee, Unsound
from samedeal.features.results.tables import Tables
from samedeal.infra.jobs import JobQueue
from samedeal.infra.workers import Workers
from samedeal.live.store import Store

_INDEXED_AT_ONCE = 1000


class Report(Struct):
    """`found` races were not among the results. `unsound` says why a race does not count."""

    counted: int = 0
    found: int = 0
    unsound: dict[str, str] = {}


async def rebuild(
    store: Store, progress: Callable[[int, int], object] = lambda done, total: None
) -> Report:
    """When it returns, every race that had finished is counted, and the new tables are live."""
    with closing(Workers()) as workers:
        return await _Rebuild(store, Referee(store.logs, JobQueue(workers))).run(progress)


class _Rebuild:
    def __init__(self, store: Store, referee: Referee) -> None:
        self._store = store
        self._referee = referee
        self._results = Results(store.database)
        self._report = Report()
        self._repeated: set[int] = set()

    async def run(self, progress: Callable[[int, int], object]) -> Report:
        await self._enter_missing(await self._index_results())
        draft = await Tables(self._store.database).new_draft()
        total = await self._results.count()
        while (cursor := await draft.cursor()) < total:
            progress(cursor, total)
            entered = await self._results.after(cursor, RESULTS_A_STEP)
            if not entered:
                break  # A failover has lost the last results.
            judged = (self._judge_again(*each) for each in enumerate(entered, cursor + 1))
            await count(draft, cursor, await asyncio.gather(*judged))
        # What was entered meanwhile has just been judged by a server.
        while not await draft.publish():
            await catch_up(draft, self._results)
        progress(total, total)
        await draft.discard_retired()
        self._report.counted += total
        return self._report

    async def _index_results(self) -> set[str]:
        """A torn write can have entered a race twice. Only its later position counts."""
        entered: dict[str, int] = {}
        position = 0
        while page := await self._results.after(position, _INDEXED_AT_ONCE):
            await self._results.index(position + 1, page)
            for result in page:
                position += 1
                if result.race in entered:
                    self._repeated.add(entered[result.race])
                entered[result.race] = position
        return set(entered)

    async def _enter_missing(self, entered: set[str]) -> None:
        """Finished races whose outbox entry is waiting or was lost, in the order they ended."""
        others = {race_id async for race_id in self._store.logs.race_ids()} - entered
        judged = [await self._judge(race_id, may_expire=True) for race_id in others]
        missing = sorted(filter(None, judged), key=lambda result: (result.at, result.race))
        for first in range(0, len(missing), RESULTS_A_STEP):
            await self._results.enter(missing[first : first + RESULTS_A_STEP])
        self._report.found = len(missing)

    async def _judge_again(self, position: int, entered: Result) -> Result:
        """Only the order is taken from the results; all else comes from the log."""
        if position not in self._repeated:
            if result := await self._judge(entered.race):
                return result
            self._report.unsound.setdefault(entered.race, "Its log has lost its end.")
        self._report.counted -= 1
        return replace(entered, runs=())

    async def _judge(self, race_id: str, may_expire: bool = False) -> Result | None:
        """A cancelled race's log `may_expire` between being listed and being read."""
        try:
            return await self._referee.result(race_id)
        except Unsound as fault:
            if not (may_expire and isinstance(fault, Missing)):
                self._report.unsound[race_id] = str(fault)
            return None
