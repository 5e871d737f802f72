"""Takes each finished race from its outbox to the result log, and has it counted.

Every step may be repeated, and a race leaves its outbox only once its result is in the log. So a
crash between any two steps neither loses a result nor doubles it.
"""

import asyncio
from contextlib import suppress
from functools import cache
from typing import NoReturn

import structlog

from samedeal.features.results.counting import ResultCounter
from samedeal.features.results.derived import DerivedStore
from samedeal.features.results.log import ResultLog
from samedeal.features.results.upgrade import Upgrade
from samedeal.features.results.verifier import InvalidLog, ResultVerifier
from samedeal.infra.sweeper import Sweeper
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.race.state import Race
from samedeal.race.versions import NeedsNewerVersion
from samedeal.web.extensions import Extensions

# The process that ends a race has this long to record it, before the others try too.
_SWEEP_DELAY_MS = 1000
_SWEPT_AT_ONCE = 4
# Another process may have appended a result and died before counting it.
_COUNT_EVERY_S = 5
_UPGRADE_DELAYS_START_S = 10

log = structlog.get_logger()


class ResultRecorder:
    """The process that ends a race records it at once. If it fails to, another one's sweep does."""

    def __init__(
        self,
        verifier: ResultVerifier,
        results: ResultLog,
        derived: DerivedStore,
        extensions: Extensions,
        store: Store,
        upgrade: Upgrade,
    ) -> None:
        self._upgrade = upgrade
        self._counter = ResultCounter(results, extensions)
        self._verifier = verifier
        self._results = results
        self._derived = derived
        self._finished: asyncio.Queue[tuple[str, Race]] = asyncio.Queue()
        self._outbox = Sweeper(store.timers, "outbox", self.record, _SWEEP_DELAY_MS, _SWEPT_AT_ONCE)
        self._appended = asyncio.Event()
        store.logs.on_finished = lambda race_id, live: self._finished.put_nowait((race_id, live))

    async def record(self, race_id: str, live: Race | None = None) -> None:
        try:
            result = await self._verifier.result(race_id, live)
        except InvalidLog as fault:
            log.error("result_refused", race=race_id, cause=str(fault))
        else:
            if result is None:
                return  # A failover lost its end, and the outbox entry with it.
            await self._results.append([result])
            self._appended.set()
        await self._results.remove_from_outbox(race_id)

    async def prepare(self) -> None:
        """Counts an earlier release's results before the first request, unless that takes long."""
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_UPGRADE_DELAYS_START_S):
                if await self._upgrade.is_due():
                    await self.count()

    async def count(self) -> None:
        """Counts every result that is waiting. Raises a temporary `Refusal`."""
        await self._counter.catch_up(self._derived, self._upgrade.complete)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._outbox.run())
            tasks.create_task(self._count_forever())
            while True:
                race_id, live = await self._finished.get()
                self._outbox.tasks.start(race_id, self.record, race_id, live)

    async def _count_forever(self) -> NoReturn:
        upgraded = False
        while True:
            self._appended.clear()
            with suppress(Refusal):
                try:
                    await self.count()
                    if not upgraded and await self._upgrade.is_due():
                        await self._upgrade.discard_old_tables()
                    upgraded = True
                except NeedsNewerVersion as newer:
                    _report_newer_result(newer.unknown)
            # Not `wait_for`, which in Python 3.11 loses a cancellation that comes with the event.
            with suppress(TimeoutError):
                async with asyncio.timeout(_COUNT_EVERY_S):
                    await self._appended.wait()


@cache
def _report_newer_result(unknown: str) -> None:
    """Ratings depend on the order of results, so counting waits here for a newer node."""
    log.info("left_for_newer_node", set="results", unknown=unknown)
