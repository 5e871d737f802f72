"""Rate limits for each address. They leave room for a class of 40 behind one address."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    contextmanager,
    nullcontext,
)
from enum import Enum
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NoReturn, TypeAlias

from starlette.requests import HTTPConnection

from samedeal.infra.semaphores import Semaphores
from samedeal.infra.token_bucket import Rate, TokenBucket
from samedeal.protocol.errors import Refusal

SOCKETS = 400
_HEAVY_AT_ONCE = 2
_FORGET_EVERY_S = 60


class Limit(Enum):
    REQUESTS = ("requests", Rate(burst=1500, per_second=100))
    PLAYERS = ("new players", Rate(burst=120, per_second=0.2))
    RECOVERIES = ("attempts at a recovery code", Rate(burst=40, per_second=1 / 30))
    RACES = ("new races", Rate(burst=120, per_second=0.5))
    TOURNAMENTS = ("new tournaments", Rate(burst=20, per_second=1 / 180))
    BOTS = ("bots", Rate(burst=120, per_second=0.25))
    REPORTS = ("reports", Rate(burst=60, per_second=1 / 60))
    WORK = ("requests for verdicts, records, hints or reviews", Rate(burst=120, per_second=2))

    def __init__(self, what: str, rate: Rate) -> None:
        self.what = what
        self.rate = rate


# `Throttle.spend` for one request. It takes a `Limit`, and a cost if that is not 1.
Spend: TypeAlias = Callable[..., None]


class Throttle:
    def __init__(self, enabled: bool) -> None:
        self.enabled = enabled
        self._buckets: dict[tuple[str, Limit], TokenBucket] = {}
        self._sockets: Counter[str] = Counter()
        self._slots = Semaphores(_HEAVY_AT_ONCE)

    def spend(self, connection: HTTPConnection, limit: Limit, cost: float = 1) -> None:
        if not self.enabled:
            return
        key = (address_of(connection), limit)
        bucket = self._buckets.get(key)
        if bucket is None:
            bucket = self._buckets[key] = TokenBucket(limit.rate)
        if wait_ms := bucket.spend(cost):
            raise Refusal.of("too_many_requests", what=limit.what, retry_after_ms=wait_ms)

    def slot(
        self, connection: HTTPConnection, route: str, limit: Limit | None
    ) -> AbstractAsyncContextManager[None]:
        """Limits an address's concurrent requests to a heavy route, so others need not wait."""
        # A new race is heavy only while its deal is searched for, which is queued fairly elsewhere.
        if not self.enabled or limit in (None, Limit.RACES):
            return nullcontext()
        return self._slots[address_of(connection), route]

    def socket(self, connection: HTTPConnection) -> AbstractContextManager[None]:
        """It outlives the request, so it keeps only the address."""
        return self._count_socket(address_of(connection))

    @contextmanager
    def _count_socket(self, address: str) -> Iterator[None]:
        if self.enabled and self._sockets[address] >= SOCKETS:
            raise Refusal.of("too_many_sockets", limit=SOCKETS, retry_after_ms=5000)
        self._sockets[address] += 1
        try:
            yield
        finally:
            self._sockets[address] -= 1
            if not self._sockets[address]:
                del self._sockets[address]

    async def run(self) -> NoReturn:
        while True:
            await asyncio.sleep(_FORGET_EVERY_S)
            self._buckets = {
                key: bucket for key, bucket in self._buckets.items() if not bucket.untouched
            }


def address_of(connection: HTTPConnection) -> str:
    return _network_of(connection.client.host) if connection.client else ""


@lru_cache(maxsize=1024)
def _network_of(host: str) -> str:
    """An IPv6 address counts as its /64, since one subscriber can use any address in it."""
    try:
        address = ip_address(host)
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return host
