"""The one queue in front of the worker processes. It decides whose job runs next."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from samedeal.infra.token_bucket import Rate, TokenBucket
from samedeal.infra.workers import PROCESSES, Arguments, Result, Workers


class Priority(IntEnum):
    HIGH = 0  # A person is waiting for the answer.
    NORMAL = 1  # Somebody will soon notice if it is late: a bot's move, a result, a review.


# People go before all other jobs, for about six seconds of short ones. Then other work gets a turn
# after every few of theirs, so that one endless search cannot stop the bots or the results.
HEAD_START = Rate(burst=48, per_second=0.5)
MOST_OVERTAKEN = 3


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
    label: tuple[str, Hashable]


class JobQueue:
    """Jobs go by priority. Within one, askers take turns, and so do each asker's kinds of job."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._waiting: list[_Job] = []
        self._running: dict[_Job, asyncio.Future[Any]] = {}
        self._places: WeakValueDictionary[Hashable, _Place] = WeakValueDictionary()
        self._tickets = count()
        # For long jobs and for short ones, how many people's jobs have gone before them.
        self._overtaken = Counter[bool]()
        self._head_start = TokenBucket(HEAD_START)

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
        self._waiting.append(_Job(start, result, priority, long, *places, (asker, kind)))
        self._dispatch()
        return await result

    def withdraw(self, asker: str, kind: Hashable) -> None:
        """Cancels an asker's jobs of one kind, except those that have started."""
        for job in self._waiting:
            if job.label == (asker, kind):
                job.result.cancel()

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
        job = self._choose(sorted(candidates, key=_rank))
        self._waiting.remove(job)
        job.asker.ticket = job.kind.ticket = next(self._tickets)
        if job.priority is Priority.HIGH:
            self._overtaken.update(
                {each.long for each in candidates if each.priority > job.priority}
            )
        else:
            del self._overtaken[job.long]
        return job

    def _choose(self, ranked: list[_Job]) -> _Job:
        first = ranked[0]
        others = (job for job in ranked if job.priority is Priority.NORMAL)
        overdue = next((job for job in others if self._overtaken[job.long] >= MOST_OVERTAKEN), None)
        if overdue is None:
            return first
        has_head_start = first.priority is Priority.HIGH and not first.long
        return first if has_head_start and self._head_start.spend() == 0 else overdue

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


def _rank(job: _Job) -> tuple[Priority, int, int]:
    return job.priority, job.asker.ticket, job.kind.ticket
