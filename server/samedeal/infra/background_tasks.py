"""Background tasks, one for each race, that end with the process."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from samedeal.protocol.errors import Refusal

_REST_AFTER_A_FAULT_S = 10

log = structlog.get_logger()


class BackgroundTasks:
    """An errand that fails is simply gone. What it was for is still in Redis, to be found again."""

    def __init__(self, job: Callable[[str], Awaitable[None]]) -> None:
        self.running: dict[str, asyncio.Task[None]] = {}
        self._job = job

    def start(self, race_id: str) -> None:
        if race_id not in self.running:
            task = self.running[race_id] = asyncio.create_task(self._run(race_id))
            task.add_done_callback(lambda _: self.running.pop(race_id))

    async def aclose(self) -> None:
        tasks = tuple(self.running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, race_id: str) -> None:
        try:
            await self._job(race_id)
        except Refusal:
            pass
        except Exception:
            log.exception("errand_failed", job=self._job.__qualname__, race=race_id)
            await asyncio.sleep(_REST_AFTER_A_FAULT_S)
