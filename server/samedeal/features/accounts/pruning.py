"""Erases guests who never did anything, and have long been gone.

Only `POST /players` makes a player prunable. Any request of theirs that could change something ends
that before it is carried out, so nobody whom a log names is ever looked at here.
"""

import asyncio
from contextlib import suppress
from typing import NoReturn

import structlog

from samedeal.infra.clock import DAY_MS
from samedeal.infra.players import GUESTS, NOTE_USE_EVERY_MS
from samedeal.infra.redis.database import Unavailable
from samedeal.live.store import Store
from samedeal.web.config import Config

# No browser keeps a cookie for longer.
UNUSED_MS = 400 * DAY_MS

_EVERY_S = 60 * 60
_AT_ONCE = 100

log = structlog.get_logger()


class GuestPruner:
    def __init__(self, config: Config, store: Store) -> None:
        self._members_only = config.members_only
        self._store = store

    async def run(self) -> NoReturn:
        while True:
            pause_s = 1
            with suppress(Unavailable):
                await self.prune(self._store.clock.now())
                pause_s = _EVERY_S
            await asyncio.sleep(pause_s)

    async def prune(self, now: int) -> None:
        database = self._store.database
        if self._members_only:
            # Every player is a member now, and stays one if the site is opened again.
            if await database.call("EXISTS", GUESTS):
                await database.call("UNLINK", GUESTS)
            return
        # A guest may have been back for a little while after the use that was noted.
        since, pruned = now - UNUSED_MS - NOTE_USE_EVERY_MS, 0
        due = ("ZRANGE", GUESTS, 0, since, "BYSCORE", "LIMIT", 0, _AT_ONCE)
        while guests := await database.call(*due):
            for guest in guests:
                pruned += await self._store.players.prune(guest.decode(), since)
        if pruned:
            log.info("guests_pruned", count=pruned)
