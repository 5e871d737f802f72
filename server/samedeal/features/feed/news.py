"""Tells this process's waiting requests when any process has counted a result."""

import asyncio

from samedeal.features.results.derived import COUNTED_CHANNEL
from samedeal.infra.redis.database import Database
from samedeal.infra.redis.subscriber import Subscriber
from samedeal.web.services import Stopping


class ResultNews:
    """One subscription serves them all. It begins with the first, so an unused feed is free."""

    def __init__(self, database: Database, stopping: Stopping) -> None:
        self._topology = database.topology
        self._stopping = stopping
        self._wanted = asyncio.Event()
        self.coming = asyncio.Event()

    async def wait(self, coming: asyncio.Event) -> None:
        """Returns once there may be news. Take `coming` before the read that found none."""
        self._wanted.set()
        await coming.wait()

    async def run(self) -> None:
        await self._wanted.wait()
        handlers = {COUNTED_CHANNEL: lambda serial: self._announce()}
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(Subscriber(self._topology, handlers, self._announce).run())
            await self._stopping.wait()
            self._announce()

    def _announce(self) -> None:
        self.coming.set()
        self.coming = asyncio.Event()
