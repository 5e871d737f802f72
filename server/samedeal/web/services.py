"""What one server process holds, and what it runs in the background."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, closing
from typing import NoReturn, TypeAlias

import structlog
from starlette.requests import HTTPConnection

from samedeal.bots.reviews import Reviewer
from samedeal.bots.runner import BotRunner
from samedeal.hub.dealer import Dealer
from samedeal.hub.hosting import Rematches
from samedeal.hub.hub import Hub
from samedeal.hub.listing import ListingCache
from samedeal.hub.notary import Notary
from samedeal.hub.upkeep import Upkeep
from samedeal.hub.workers import Workers
from samedeal.league.league import League
from samedeal.store.store import Store, open_store
from samedeal.web.bodies import Bodies
from samedeal.web.config import Config
from samedeal.web.logs import RedisErrors
from samedeal.web.memory import collect_forever
from samedeal.web.throttle import Throttle

Duty: TypeAlias = Callable[[], Awaitable[object]]

log = structlog.get_logger()


class Services:
    """`stopping` is set when the process is told to stop, so that long waits can end."""

    def __init__(self, config: Config, store: Store, workers: Workers) -> None:
        self.config = config
        self.store = store
        self.workers = workers
        self.stopping = asyncio.Event()
        self.throttle = Throttle(config.rate_limits)
        self.bodies = Bodies(config.rate_limits)
        self.hub = Hub(store, lobby_ms=config.lobby_timeout_s * 1000)
        self.dealer = Dealer(store.seeds, workers, config.deal_pool)
        self.rematches = Rematches(self.hub, self.dealer)
        self.listing = ListingCache(store)
        self.bots = BotRunner(self.hub, workers)
        self.reviewer = Reviewer(self.hub, workers)
        self.league = League(self.hub, self.dealer, workers, self.stopping)
        self.notary = Notary(self.hub, workers)

    def duties(self) -> list[Duty]:
        return [
            Upkeep(self.hub).run,
            self.dealer.refill_forever,
            self.bots.run,
            self.league.scorer.run,
            self.league.dailies.seeds.prepare_forever,
            self.reviewer.run,
            self.throttle.forget_forever,
            lambda: collect_forever(self.hub),
        ]


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


@asynccontextmanager
async def open_services(config: Config) -> AsyncIterator[Services]:
    async with open_store(config.redis_url, config.redis_replicas) as store:
        store.database.on_error_reply = RedisErrors().note
        with closing(Workers()) as workers:
            services = Services(config, store, workers)
            async with aclosing(services.hub):
                tasks = [asyncio.create_task(_keep_up(duty)) for duty in services.duties()]
                try:
                    yield services
                finally:
                    for task in tasks:
                        task.cancel()
                    await asyncio.wait(tasks)


async def _keep_up(duty: Duty) -> NoReturn:
    """A fault in one duty must not end it for good, nor take the races down with it."""
    while True:
        try:
            await duty()
        except Exception:
            log.exception("duty_failed", duty=duty.__qualname__)
        await asyncio.sleep(1)
