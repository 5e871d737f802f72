"""One process's way into Redis."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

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

    def __init__(self, database: Database) -> None:
        self.database = database
        self.node = new_id()
        self.clock = Clock(database)
        self.logs = Logs(database, self.clock, self.node)
        self.timers = Timers(database, self.clock)
        self.outages = Outages(self.timers)
        self.players = Players(database)


@asynccontextmanager
async def open_store(url: str, replicas: int = 0) -> AsyncIterator[Store]:
    """Raises `BadUrl` or `Unavailable`."""
    async with aclosing(Database(read_url(url), replicas)) as database:
        store = Store(database)
        await store.clock.synchronize()
        yield store
