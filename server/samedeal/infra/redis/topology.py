"""Which primary holds which keys: on a single Redis, behind Sentinel, or on Redis Cluster."""

import asyncio
import secrets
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


class _WrongPassword(Unreachable):
    pass


class Topology:
    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.stale = True
        self.clustered = False
        self._first_slots = [0]
        self._owners = [url.seeds[0]]
        self._replicas: dict[Address, list[Address]] = {}
        self._known = list(url.seeds)
        self._names: dict[Address, list[str]] = {}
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

    def replicas_of(self, primary: Address) -> list[Address]:
        """Those that a cluster announces."""
        return self._replicas.get(primary, [])

    def unused_key(self, primary: Address) -> str:
        """In one of its slots, if it has any. At random, in case that slot is being moved."""
        while True:
            key = f"sd:{{{secrets.randbits(32)}}}:replicated"
            if self.primary(key) == primary or primary not in self._owners:
                return key

    def connection(self, member: Address) -> AbstractConnection:
        return self.url.connection(member, self._names_of(member))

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

    def _names_of(self, address: Address) -> list[str]:
        return self._names.setdefault(address, self.url.certificate_names(address[0]))

    async def _refresh(self) -> None:
        """Whoever does not answer is asked last the next time."""
        consult = self._ask_sentinel if self.url.service else self._ask_node
        for asked, address in enumerate(tuple(self._known), 1):
            try:
                await consult(address)
            except FAILURES:
                self._known.sort(key=address.__eq__)
                if asked == len(self._known):
                    raise
            else:
                self.stale = False
                return

    async def _ask_sentinel(self, sentinel: Address) -> None:
        question = ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.url.service)
        connection = self.url.sentinel_connection(sentinel, self._names_of(sentinel))
        try:
            async with briefly(connection):
                answer = await ask(connection, *question)
        except _WrongPassword:
            raise Unreachable(
                "The URL's sentinel_username or sentinel_password is missing or wrong."
            ) from None
        if answer is None:
            raise Unreachable(f"Sentinel knows no primary named {self.url.service!r}.")
        await self._ask_node((answer[0].decode(), int(answer[1])))

    async def _ask_node(self, node: Address) -> None:
        async with briefly(self.connection(node)) as connection:
            facts = pairs(await ask(connection, "HELLO", 2))
            if facts[b"mode"] == b"cluster":
                self._adopt_cluster(node, sorted(await ask(connection, "CLUSTER", "SLOTS")))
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
        members = [[self._adopt_member(node, *each) for each in span[2:]] for span in spans]
        self.clustered = True
        self._first_slots = [0, *(span[0] for span in spans[1:])]
        self._owners = [primary for primary, *_ in members]
        self._replicas = {primary: replicas for primary, *replicas in members}
        everyone = (member for group in members for member in group)
        self._known = list(dict.fromkeys([node, *everyone, *self.url.seeds]))

    def _adopt_member(
        self, asked: Address, endpoint: bytes | None, port: int, _id: bytes, *more: list[bytes]
    ) -> Address:
        facts = {key: value for each in more for key, value in pairs(each).items()}
        # "?" is a member that should announce a hostname, and has none.
        host = facts.get(b"ip") if endpoint == b"?" else endpoint
        # A member without a host is on the same one as the node that was asked.
        address = (host.decode() if host else asked[0], port)
        names, hostname = self._names_of(address), facts.get(b"hostname", b"").decode()
        if hostname and hostname not in names:
            names.insert(0, hostname)
        return address


@asynccontextmanager
async def briefly(
    connection: AbstractConnection, seconds: float = _PROBE_S
) -> AsyncIterator[AbstractConnection]:
    """For a question or two, after which the connection is closed."""
    try:
        async with asyncio.timeout(seconds):
            yield connection
    except AuthenticationError:
        raise _WrongPassword("The URL's user or password is missing or wrong.") from None
    except ResponseError as error:
        if str(error).startswith(STOPPED):
            raise Stopped(str(error).removeprefix(STOPPED)) from None
        raise
    finally:
        await connection.disconnect(nowait=True)


async def ask(connection: AbstractConnection, *command: object) -> Any:
    await connection.send_command(*command)
    return await connection.read_response()


def pairs(reply: list[Any]) -> dict[bytes, Any]:
    """A map, which RESP2 sends as a flat list."""
    return dict(zip(reply[::2], reply[1::2], strict=True))
