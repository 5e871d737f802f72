"""Which primary holds which keys: on a single Redis, behind Sentinel, or on Redis Cluster."""

import asyncio
from bisect import bisect_right
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.crc import key_slot
from redis.exceptions import ConnectionError as Unreachable
from redis.exceptions import RedisError

from samedeal.store.url import Address, RedisUrl

FAILURES = (RedisError, OSError)

_PROBE_S = 2.0


class Topology:
    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.stale = True
        self._first_slots = [0]
        self._owners = [url.seeds[0]]
        self._known = list(url.seeds)
        self._refreshing: asyncio.Task[None] | None = None

    @property
    def primaries(self) -> list[Address]:
        return sorted(set(self._owners))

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
        for asked, address in enumerate(tuple(self._known), 1):
            try:
                await (self._ask_sentinel if self.url.service else self._ask_node)(address)
            except FAILURES:
                self._known.sort(key=address.__eq__)
                if asked == len(self._known):
                    raise
            else:
                self.stale = False
                return

    async def _ask_sentinel(self, sentinel: Address) -> None:
        question = ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.url.service)
        answer = await _ask(self.url.sentinel_connection(sentinel), *question)
        if answer is None:
            raise Unreachable(f"Sentinel knows no primary named {self.url.service!r}.")
        primary = (answer[0].decode(), int(answer[1]))
        await self._adopt_single(primary)

    async def _ask_node(self, node: Address) -> None:
        if b"cluster_enabled:1" not in await _ask(self.url.connection(node), "INFO", "cluster"):
            await self._adopt_single(node)
            return
        ranges = sorted(await _ask(self.url.connection(node), "CLUSTER", "SLOTS"))
        if not ranges:
            raise Unreachable("The cluster has no slots assigned.")
        members = [[(each[0].decode() or node[0], each[1]) for each in span[2:]] for span in ranges]
        self._first_slots = [0, *(span[0] for span in ranges[1:])]
        self._owners = [primary for primary, *_ in members]
        everyone = (member for group in members for member in group)
        self._known = list(dict.fromkeys([node, *everyone, *self.url.seeds]))

    async def _adopt_single(self, primary: Address) -> None:
        # A demoted primary still answers, with a log that may be behind.
        if b"role:master" not in await _ask(self.url.connection(primary), "INFO", "replication"):
            raise Unreachable("It is a replica, and a primary is needed.")
        self._first_slots, self._owners = [0], [primary]


async def _ask(connection: AbstractConnection, *command: object) -> Any:
    try:
        async with asyncio.timeout(_PROBE_S):
            await connection.send_command(*command)
            return await connection.read_response()
    finally:
        await connection.disconnect(nowait=True)
