"""Which primary holds which keys: on a single Redis, behind Sentinel, or on Redis Cluster."""

import asyncio
from bisect import bisect_right
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.crc import key_slot
from redis.exceptions import AuthenticationError, RedisError, ResponseError
from redis.exceptions import ConnectionError as Unreachable

from samedeal.infra.redis.url import Address, RedisUrl

FAILURES = (RedisError, OSError)
# How the reply starts that the private Redis's supervisor gives while Redis is down.
STOPPED = "STOPPED "

_PROBE_S = 2.0


class Stopped(Unreachable):
    """The private Redis is down. The message says why, and anybody may read it."""


class Topology:
    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.stale = True
        self.clustered = False
        self._first_slots = [0]
        self._owners = [url.seeds[0]]
        self._known = list(url.seeds)
        self._refreshing: asyncio.Task[None] | None = None

    @property
    def primaries(self) -> list[Address]:
        return sorted(set(self._owners))

    @property
    def layout(self) -> list[tuple[int, Address]]:
        """The first slot of each span, and its primary."""
        return list(zip(self._first_slots, self._owners, strict=True))

    def primary(self, key: str) -> Address:
        if len(self._owners) == 1:
            return self._owners[0]
        return self._owners[bisect_right(self._first_slots, key_slot(key.encode())) - 1]

    async def refresh(self) -> None:
        """Ask again who the primaries are. Callers that come meanwhile share the answer."""
        if self._refreshing is None or self._refreshing.done():
            self._refreshing = asyncio.create_task(self._refresh())
            self._refreshing.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.shield(self._refreshing)

    async def aclose(self) -> None:
        if self._refreshing:
            self._refreshing.cancel()
            await asyncio.wait([self._refreshing])

    async def _refresh(self) -> None:
        """Whoever does not answer is asked last the next time."""
        ask = self._ask_sentinel if self.url.service else self._ask_node
        for asked, address in enumerate(tuple(self._known), 1):
            try:
                await ask(address)
            except FAILURES:
                self._known.sort(key=address.__eq__)
                if asked == len(self._known):
                    raise
            else:
                self.stale = False
                return

    async def _ask_sentinel(self, sentinel: Address) -> None:
        question = ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.url.service)
        async with _briefly(self.url.sentinel_connection(sentinel)) as connection:
            answer = await _ask(connection, *question)
        if answer is None:
            raise Unreachable(f"Sentinel knows no primary named {self.url.service!r}.")
        await self._ask_node((answer[0].decode(), int(answer[1])))

    async def _ask_node(self, node: Address) -> None:
        async with _briefly(self.url.connection(node)) as connection:
            hello = await _ask(connection, "HELLO", 2)
            facts = dict(zip(hello[::2], hello[1::2], strict=True))
            if facts[b"mode"] == b"cluster":
                self._adopt_cluster(node, sorted(await _ask(connection, "CLUSTER", "SLOTS")))
            elif facts[b"mode"] == b"sentinel":
                raise Unreachable("It is a Sentinel. Write redis+sentinel://host:port/name.")
            elif facts[b"role"] != b"master":
                # A demoted primary still answers, with a log that may be behind.
                raise Unreachable("It is a replica, and a primary is needed.")
            else:
                self._first_slots, self._owners = [0], [node]

    def _adopt_cluster(self, node: Address, spans: list[Any]) -> None:
        if not spans:
            raise Unreachable("The cluster has no slots assigned.")
        # A member without a host is on the same one as the node that was asked.
        members = [
            [(host.decode() if host else node[0], port) for host, port, *_ in span[2:]]
            for span in spans
        ]
        self.clustered = True
        self._first_slots = [0, *(span[0] for span in spans[1:])]
        self._owners = [primary for primary, *_ in members]
        everyone = (member for group in members for member in group)
        self._known = list(dict.fromkeys([node, *everyone, *self.url.seeds]))


@asynccontextmanager
async def _briefly(connection: AbstractConnection) -> AsyncIterator[AbstractConnection]:
    try:
        async with asyncio.timeout(_PROBE_S):
            yield connection
    except AuthenticationError:
        raise Unreachable("The URL's user or password is missing or wrong.") from None
    except ResponseError as error:
        if str(error).startswith(STOPPED):
            raise Stopped(str(error).removeprefix(STOPPED)) from None
        raise
    finally:
        await connection.disconnect(nowait=True)


async def _ask(connection: AbstractConnection, *command: object) -> Any:
    await connection.send_command(*command)
    return await connection.read_response()
