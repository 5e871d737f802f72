"""Takes each finished race from its outbox to the tables.

Every step may be repeated, and a race leaves its outbox only once it has been entered. So a crash
between any two steps neither loses a result nor doubles it.
"""

import asyncio
from contextlib import suppress
from typing import NoReturn

import structlog

from samedeal.features.results.counting import catch_up
from samedeal.features.results.log import Results
from samedeal.features.results.referee import Referee, Unsound
from samedeal.features.results.tables import Tables
from samedeal.features.results.upgrade import upgrade
from samedeal.protocol.errors import Refusal
from samedeal.race.state import Race

_SWEEP_EVERY_S = 1.0

log = structlog.get_logger()


class Scorer:
    """A race is scored at once by the process that ended it, or else by any process's sweep."""

    def __init__(self, referee: Referee, results: Results, tables: Tables) -> None:
        self._referee = referee
        self._results = results
        self._tables = tables
        self._finished: asyncio.Queue[tuple[str, Race | None]] = asyncio.Queue()
        self._entering: set[str] = set()
        self._entered = asyncio.Event()

    def note_finished(self, race_id: str, live: Race | None = None) -> None:
        self._finished.put_nowait((race_id, live))

    async def enter(self, race_id: str, live: Race | None = None) -> None:
        try:
            result = await self._referee.result(race_id, live)
        except Unsound as fault:
            log.error("result_refused", race=race_id, cause=str(fault))
        else:
            if result is None:
                return  # A failover lost its end, and the outbox entry with it.
            await self._results.enter([result])
            self._entered.set()
        await self._results.dismiss(race_id)

    async def run(self) -> None:
        self._entering.clear()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._sweep_forever())
            tasks.create_task(self._count_forever())
            tasks.create_task(self._upgrade())
            while True:
                race_id, live = await self._finished.get()
                if race_id not in self._entering:
                    self._entering.add(race_id)
                    tasks.create_task(self._try_to_enter(race_id, live))

    async def _try_to_enter(self, race_id: str, live: Race | None) -> None:
        with suppress(Refusal):
            await self.enter(race_id, live)
        self._entering.discard(race_id)

    async def _upgrade(self) -> None:
        while True:
            with suppress(Refusal):
                await catch_up(self._tables, self._results)
                return await upgrade(self._tables, self._results, self._referee)
            await asyncio.sleep(_SWEEP_EVERY_S)

    async def _sweep_forever(self) -> NoReturn:
        while True:
            with suppress(Refusal):
                for race_id in await self._results.awaiting():
                    self.note_finished(race_id)
            # Another process may have entered a result and died before counting it.
            self._entered.set()
            await asyncio.sleep(_SWEEP_EVERY_S)

    async def _count_forever(self) -> NoReturn:
        while True:
            await self._entered.wait()
            self._entered.clear()
            with suppress(Refusal):
                await catch_up(self._tables, self._results)
