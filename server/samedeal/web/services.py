"""The long-lived objects of one server process: one of each class."""

import asyncio
from inspect import signature
from typing import Any, Protocol, TypeVar

from starlette.requests import HTTPConnection

from samedeal.infra.workers import Workers
from samedeal.live.hub import Hub
from samedeal.live.store import Store
from samedeal.web.bodies import Bodies
from samedeal.web.config import Config
from samedeal.web.extensions import Extensions
from samedeal.web.throttle import Throttle

T = TypeVar("T")


class BackgroundService(Protocol):
    async def run(self) -> object:
        """Runs as long as the process does. It is started again if it fails."""


class Stopping(asyncio.Event):
    """Set when the process is told to stop, so that long waits can end."""


class Services:
    """`services[Cls]` builds a class on first use, from the services that its constructor names."""

    def __init__(
        self, config: Config, store: Store, workers: Workers, extensions: Extensions
    ) -> None:
        self.extensions = extensions
        self.config = config
        self.store = store
        self.workers = workers
        self.stopping = Stopping()
        self.throttle = Throttle(config.rate_limits)
        self.bodies = Bodies(config.rate_limits)
        self.hub = Hub(store, lobby_ms=config.lobby_timeout_s * 1000)
        shared = (*vars(self).values(), store.database, store.clock, store.logs, store.players)
        self._by_class: dict[type, Any] = {type(each): each for each in shared}

    def __getitem__(self, kind: type[T]) -> T:
        if kind not in self._by_class:
            required = (p for p in signature(kind).parameters.values() if p.default is p.empty)
            self._by_class[kind] = kind(**{each.name: self[each.annotation] for each in required})
        service: T = self._by_class[kind]
        return service


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services
