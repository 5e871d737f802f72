"""Processes for work that would hold up the event loop: finding deals, solving, verifying."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar, TypeVarTuple

from samedeal.protocol.errors import Refusal

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

PROCESSES = 2
_KEPT_IDLE_S = 60


class Workers:
    """The processes start when first needed. Use them through a `JobQueue`."""

    niceness = 5
    start_method = "spawn"

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if self._pool is None:
            context = multiprocessing.get_context(self.start_method)
            self._pool = ProcessPoolExecutor(PROCESSES, context, _prepare_process, (self.niceness,))
        pool = self._pool
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, job, *arguments)
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise Refusal.of("worker_died", retry_after_ms=1000) from None

    def close(self) -> None:
        """Kill the workers. A job stores nothing itself, so this leaves nothing half done."""
        if pool := self._pool:
            for process in tuple(pool._processes.values()):
                process.kill()
            pool.shutdown(cancel_futures=True)


class IdleWorkers(Workers):
    """Processes for work that nobody waits for, at the system's lowest priority.

    A process cannot raise its priority again, so no other job runs on these. They end when they
    have had no work for a minute.
    """

    niceness = 19

    def __init__(self) -> None:
        super().__init__()
        self._jobs = 0
        self._retirement: asyncio.TimerHandle | None = None

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if self._retirement:
            self._retirement.cancel()
        self._jobs += 1
        try:
            return await super().run(job, *arguments)
        finally:
            self._jobs -= 1
            if not self._jobs:
                self._retirement = asyncio.get_running_loop().call_later(_KEPT_IDLE_S, self._retire)

    def _retire(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False)
            self._pool = None


def when_parent_ends(action: Callable[[], object]) -> None:
    """A parent that is killed outright cannot end its children, so they watch it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            action()

    threading.Thread(target=watch, daemon=True).start()


def _prepare_process(niceness: int) -> None:
    os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    when_parent_ends(lambda: os._exit(0))
