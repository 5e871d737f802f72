"""The listed races, read a few times a second at most, however many visitors ask."""

import asyncio
from time import monotonic

from samedeal.live.listing import read_listing
from samedeal.live.store import Store
from samedeal.protocol.api import Listing

_SHARED_S = 0.1


class ListingCache:
    """Every caller gets a reading that began after it asked, so nobody misses their own race."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._reading = asyncio.Lock()
        self._read_at = -_SHARED_S
        self._listing = Listing([], [], [])

    async def read(self) -> Listing:
        asked_at = monotonic()
        async with self._reading:
            if self._read_at < asked_at:
                await asyncio.sleep(self._read_at + _SHARED_S - monotonic())
                began_at = monotonic()
                store = self._store
                self._listing = await read_listing(store.database, store.players, store.clock.now())
                self._read_at = began_at
            return self._listing
