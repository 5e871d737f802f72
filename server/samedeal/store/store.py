"""One process's way into Redis."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from samedeal.store.clock import Clock
from samedeal.store.database import Database
from samedeal.store.deadlines import Deadlines
from samedeal.store.keys import new_id
from samedeal.store.logs import Logs
from samedeal.store.players import Players
from samedeal.store.seeds import Seeds
from samedeal.store.url import read_url


class Store:
    """The parts that every race needs. Other modules of this package take its `database`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.node = new_id()
        self.clock = Clock(database)
        self.logs = Logs(database, self.clock, self.node)
        self.deadlines = Deadlines(database, self.clock)
        self.players = Players(database)
        self.seeds = Seeds(database)


@asynccontextmanager
async def open_store(url: str, replicas: int = 0) -> AsyncIterator[Store]:
    """Raises `BadUrl` or `Unavailable`."""
    async with aclosing(Database(read_url(url), replicas)) as database:
        store = Store(database)
        await store.clock.synchronize()
        yield store
