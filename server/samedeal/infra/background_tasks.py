"""Background tasks, at most one for each key, that end with the process."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVarTuple

import structlog

from samedeal.protocol.errors import Refusal

Arguments = TypeVarTuple("Arguments")

# A task that hit a bug keeps its key for this long, so that retries do not flood the log.
_PAUSE_AFTER_A_BUG_S = 10

log = structlog.get_logger()


class BackgroundTasks:
    """A task that fails is not retried here. Its work is still in Redis, to be found again."""

    def __init__(self) -> None:
        self.running: dict[str, asyncio.Task[None]] = {}

    def start(
        self, key: str, function: Callable[[*Arguments], Awaitable[None]], *arguments: *Arguments
    ) -> None:
        if key not in self.running:
            task = self.running[key] = asyncio.create_task(_run(key, partial(function, *arguments)))
            task.add_done_callback(lambda _: self.running.pop(key))

    async def aclose(self) -> None:
        tasks = tuple(self.running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _run(key: str, work: Callable[[], Awaitable[None]]) -> None:
    try:
        await work()
    except Refusal:
        pass
    except Exception:
        log.exception("task_failed", key=key)
        await asyncio.sleep(_PAUSE_AFTER_A_BUG_S)
