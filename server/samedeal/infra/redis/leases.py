"""The right to do a job that only one process should do. It lapses if its holder dies."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from samedeal.infra.keys import new_id
from samedeal.infra.redis.database import Database, Script, Unavailable

LEASE_S = 4
_RENEW_EVERY_S = 1

_EXTEND = Script(__package__, "lease")


class Lease:
    def __init__(self, database: Database, key: str) -> None:
        self._database = database
        self._key = key
        self._holder = new_id()

    async def is_taken(self) -> bool:
        return bool(await self._database.call("EXISTS", self._key))

    async def take(self) -> bool:
        """False if another has it. Follow with `keep_during` at once."""
        reply = await self._database.call(
            "SET", self._key, self._holder, "NX", "PX", LEASE_S * 1000
        )
        return reply is not None

    async def keep_during(self, work: Awaitable[object]) -> None:
        """The work is cancelled should the lease be lost. Afterwards the lease is free at once."""
        expiry = asyncio.timeout(LEASE_S)
        try:
            async with expiry:
                renewing = asyncio.create_task(self._renew(expiry))
                try:
                    await work
                finally:
                    renewing.cancel()
        except TimeoutError:
            if not expiry.expired():
                raise
        finally:
            with suppress(Unavailable):
                await self._extend(0)

    async def _renew(self, expiry: asyncio.Timeout) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(_RENEW_EVERY_S)
            asked_at = loop.time()
            with suppress(Unavailable):
                held = await self._extend(LEASE_S)
                if not expiry.expired():
                    expiry.reschedule(asked_at + LEASE_S if held else asked_at)

    async def _extend(self, seconds: int) -> bool:
        return bool(await self._database.run(_EXTEND, [self._key], self._holder, seconds * 1000))
