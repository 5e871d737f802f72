"""One process's way into Redis."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing

from samedeal.infra.archive.archive import Archive
from samedeal.infra.archive.places import place_at
from samedeal.infra.clock import Clock
from samedeal.infra.keys import new_id
from samedeal.infra.players import Players
from samedeal.infra.redis.database import Database
from samedeal.infra.redis.url import read_url
from samedeal.infra.timers import Timers
from samedeal.live.logs import Logs
from samedeal.live.outages import Outages


class Store:
    """The parts that every race needs. A feature's own storage takes its `database`."""

    def __init__(self, database: Database, archive: Archive | None = None) -> None:
        self.database = database
        self.archive = archive
        self.node = new_id()
        self.clock = Clock(database)
        self.logs = Logs(database, self.clock, self.node, archive)
        self.timers = Timers(database, self.clock)
        self.outages = Outages(self.timers)
        self.players = Players(database)


@asynccontextmanager
async def open_store(
    url: str, replicas: int = 0, archive: str | None = None
) -> AsyncIterator[Store]:
    """Raises `BadUrl`, `BadArchiveUrl` or `Unavailable`."""
    async with AsyncExitStack() as stack:
        place = stack.enter_context(closing(place_at(archive))) if archive else None
        database = await stack.enter_async_context(aclosing(Database(read_url(url), replicas)))
        store = Store(database, Archive(place, database) if place else None)
        await store.clock.synchronize()
        yield store
