"""Two ways to make a crowd take turns, so that it holds up nobody else."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable
from weakref import WeakValueDictionary

_A_LOOP_ITERATION = 2


class Semaphores:
    """A semaphore for each key, kept only while somebody holds it or waits for it."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._by_key: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Semaphore:
        return self._by_key.setdefault(key, asyncio.Semaphore(self._at_once))


class Pacer:
    """Runs callbacks in order, and only a few in each iteration of the event loop.

    A move needs several iterations, so each must stay short when thousands of visitors act at once.
    """

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], object]] = deque()
        self._scheduled = False

    def call_soon(self, callback: Callable[[], object]) -> None:
        self._waiting.append(callback)
        if not self._scheduled:
            self._schedule_some()

    def _schedule_some(self) -> None:
        loop = asyncio.get_running_loop()
        self._scheduled = bool(self._waiting)
        for _ in range(min(_A_LOOP_ITERATION, len(self._waiting))):
            loop.call_soon(self._waiting.popleft())
        if self._scheduled:
            loop.call_soon(self._schedule_some)
