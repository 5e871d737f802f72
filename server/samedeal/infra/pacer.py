"""Starts a crowd's work a little at a time, so that moves go between."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import thread_time

from samedeal.infra.redis.database import Database, Unavailable
from samedeal.infra.tokens import TOKENS

GROUP = 8
_CPU_A_ROUND_S = 0.005
_LONGEST_PAUSE_S = 0.02


class Pacer:
    """Runs callbacks in order. When many wait, one group runs for each round trip to Redis.

    A move shares its batch of commands with whatever else has started, and waits while all their
    replies are handled. This keeps that batch small, however slow the machine is. Groups shrink
    while their work is costly, as pages are.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[Callable[[], object]] = deque()
        self._running: asyncio.Task[None] | None = None

    def call_soon(self, callback: Callable[[], object]) -> None:
        self._waiting.append(callback)
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())

    async def wait(self) -> None:
        """Returns when a callback added now would run."""
        resumed = asyncio.Event()
        self.call_soon(resumed.set)
        await resumed.wait()

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        size = GROUP
        while self._waiting:
            began = thread_time()
            for _ in range(min(size, len(self._waiting))):
                loop.call_soon(self._waiting.popleft())
            if self._waiting:
                # What needs no Redis must still be served while Redis is stalled.
                await asyncio.wait([loop.create_task(self._round_trip())], timeout=_LONGEST_PAUSE_S)
            costly = thread_time() - began > _CPU_A_ROUND_S
            size = max(size // 2, 1) if costly else min(size + 1, GROUP)

    async def _round_trip(self) -> None:
        with suppress(Unavailable):
            await self._database.ask_beside(TOKENS, "PING")
