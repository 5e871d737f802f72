"""Takes each finished race from its outbox to the result log, and has it counted.

Every step may be repeated, and a race leaves its outbox only once its result is in the log. So a
crash between any two steps neither loses a result nor doubles it.
"""

import asyncio
from contextlib import suppress
from typing import NoReturn

import structlog

from samedeal.features.results.counting import ResultCounter
from samedeal.features.results.derived import DerivedStore
from samedeal.features.results.log import ResultLog
from samedeal.features.results.upgrade import upgrade
from samedeal.features.results.verifier import InvalidLog, ResultVerifier
from samedeal.protocol.errors import Refusal
from samedeal.race.state import Race
from samedeal.web.extensions import Extensions

_SWEEP_EVERY_S = 1.0

log = structlog.get_logger()


class ResultRecorder:
    """The process that ends a race records it at once. If it fails to, another one's sweep does."""

    def __init__(
        self,
        verifier: ResultVerifier,
        results: ResultLog,
        derived: DerivedStore,
        extensions: Extensions,
    ) -> None:
        self._extensions = extensions
        self._counter = ResultCounter(results, extensions)
        self._verifier = verifier
        self._results = results
        self._derived = derived
        self._finished: asyncio.Queue[tuple[str, Race | None]] = asyncio.Queue()
        self._recording: set[str] = set()
        self._appended = asyncio.Event()

    def note_finished(self, race_id: str, live: Race | None = None) -> None:
        self._finished.put_nowait((race_id, live))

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

    async def run(self) -> None:
        self._recording.clear()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._sweep_forever())
            tasks.create_task(self._count_forever())
            tasks.create_task(self._upgrade())
            while True:
                race_id, live = await self._finished.get()
                if race_id not in self._recording:
                    self._recording.add(race_id)
                    tasks.create_task(self._try_to_record(race_id, live))

    async def _try_to_record(self, race_id: str, live: Race | None) -> None:
        with suppress(Refusal):
            await self.record(race_id, live)
        self._recording.discard(race_id)

    async def _upgrade(self) -> None:
        while True:
            with suppress(Refusal):
                await self._counter.catch_up(self._derived)
                return await upgrade(self._derived, self._results, self._verifier, self._extensions)
            await asyncio.sleep(_SWEEP_EVERY_S)

    async def _sweep_forever(self) -> NoReturn:
        while True:
            with suppress(Refusal):
                for race_id in await self._results.oldest_in_outboxes():
                    self.note_finished(race_id)
            # Another process may have appended a result and died before counting it.
            self._appended.set()
            await asyncio.sleep(_SWEEP_EVERY_S)

    async def _count_forever(self) -> NoReturn:
        while True:
            await self._appended.wait()
            self._appended.clear()
            with suppress(Refusal):
                await self._counter.catch_up(self._derived)
