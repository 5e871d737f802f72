"""Gathers the moves of different races, so that they share a round trip to Redis and an fsync."""

import asyncio
from collections.abc import Callable
from time import monotonic

WINDOW_S = 0.004


class GroupCommit:
    """Starts rooms' work at most once in each window. A room that is alone never waits."""

    def __init__(self) -> None:
        self._waiting: list[Callable[[], None]] = []
        self._window_ends_at = 0.0
        self._alone: Callable[[], None] | None = None

    def start(self, work: Callable[[], None]) -> None:
        if not self._waiting:
            now = monotonic()
            if now >= self._window_ends_at or work == self._alone:
                self._window_ends_at, self._alone = now + WINDOW_S, work
                work()
                return
            asyncio.get_running_loop().call_later(self._window_ends_at - now, self._start_all)
        self._waiting.append(work)

    def _start_all(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._window_ends_at, self._alone = monotonic() + WINDOW_S, None
        for work in waiting:
            work()
