"""The one queue in front of the worker processes. It decides whose job runs next."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import count
from math import inf
from typing import Any
from weakref import WeakValueDictionary

from samedeal.infra.workers import PROCESSES, Arguments, Result, Workers


class Priority(IntEnum):
    HIGH = 0  # A person is waiting for the answer.
    NORMAL = 1  # Somebody will soon notice if it is late: a bot's move, a result, a review.
    LOW = 2  # Work done ahead of need.


# After so many jobs have overtaken a priority, it runs one of its own, so that it never starves.
MOST_OVERTAKEN = {Priority.HIGH: inf, Priority.NORMAL: 3, Priority.LOW: 16}


@dataclass
class _Place:
    """A place in a round robin. The lowest ticket is served, and then takes a new one."""

    ticket: int


@dataclass(eq=False)
class _Job:
    start: Callable[[], Awaitable[Any]]
    result: asyncio.Future[Any]
    priority: Priority
    long: bool
    asker: _Place
    kind: _Place

    @property
    def group(self) -> tuple[Priority, bool]:
        return self.priority, self.long


class JobQueue:
    """Jobs go by priority. Within one, askers take turns, and so do each asker's kinds of job."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._waiting: list[_Job] = []
        self._running: dict[_Job, asyncio.Future[Any]] = {}
        self._places: WeakValueDictionary[Hashable, _Place] = WeakValueDictionary()
        self._tickets = count()
        self._overtaken = Counter[tuple[Priority, bool]]()

    async def run(
        self,
        function: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        priority: Priority,
        asker: str = "",
        kind: Hashable = None,
        long: bool = False,
    ) -> Result:
        """Call a module's function in a worker. Its arguments and its result are pickled.

        `asker` is whom it is for, such as an address. `kind` tells apart the jobs of one function.
        A job that may take more than half a second is `long`, and those leave one worker free.
        """
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        places = self._place(priority, asker), self._place(priority, asker, function, kind)
        start = partial(self._workers.run, function, *arguments)
        self._waiting.append(_Job(start, result, priority, long, *places))
        self._dispatch()
        return await result

    def _place(self, *key: Hashable) -> _Place:
        return self._places.setdefault(key, _Place(next(self._tickets)))

    def _dispatch(self) -> None:
        while len(self._running) < PROCESSES and (job := self._take_next()):
            running = self._running[job] = asyncio.ensure_future(job.start())
            running.add_done_callback(partial(self._finish, job))

    def _take_next(self) -> _Job | None:
        self._waiting = [job for job in self._waiting if not job.result.cancelled()]
        long_may_start = sum(job.long for job in self._running) < PROCESSES - 1
        candidates = [job for job in self._waiting if long_may_start or not job.long]
        if not candidates:
            return None
        job = min(candidates, key=self._rank)
        self._waiting.remove(job)
        job.asker.ticket = job.kind.ticket = next(self._tickets)
        self._overtaken.update({each.group for each in candidates if each.priority > job.priority})
        del self._overtaken[job.group]
        return job

    def _rank(self, job: _Job) -> tuple[bool, Priority, int, int]:
        can_wait = self._overtaken[job.group] < MOST_OVERTAKEN[job.priority]
        return can_wait, job.priority, job.asker.ticket, job.kind.ticket

    def _finish(self, job: _Job, running: asyncio.Future[Any]) -> None:
        """A job keeps its worker until it ends, even if its caller has stopped waiting."""
        del self._running[job]
        if running.cancelled():
            job.result.cancel()
            return
        error = running.exception()
        if not job.result.done():
            job.result.set_exception(error) if error else job.result.set_result(running.result())
        self._dispatch()
