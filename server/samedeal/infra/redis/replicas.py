"""A primary's replicas: how they are set up, and so what a write can wait for."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

import structlog
from redis.exceptions import ResponseError

from samedeal.infra.redis.topology import FAILURES, Topology, ask, briefly, pairs
from samedeal.infra.redis.url import Address, describe

FSYNC_ALWAYS = {"appendonly": "yes", "appendfsync": "always", "no-appendfsync-on-rewrite": "no"}

_WAITAOF_SINCE = (7, 2)
# Short, since a new connection to the primary waits for it, and a firewall may hide the replicas.
_ASK_S = 1.0


@dataclass(frozen=True)
class Replica:
    """`trouble` says why it could not be asked."""

    address: Address
    settings: Mapping[str, str] = field(default_factory=dict)
    version: tuple[int, ...] = ()
    trouble: str | None = None

    @property
    def confirms_fsync(self) -> bool:
        """Whether it answers WAITAOF at once. With `everysec`, each move would wait a second."""
        return self.version >= _WAITAOF_SINCE and FSYNC_ALWAYS.items() <= self.settings.items()


async def ask_replicas(topology: Topology, primary: Address, *settings: str) -> list[Replica]:
    """Raises one of `FAILURES` only if the primary does not answer."""
    async with briefly(topology.connection(primary)) as connection:
        lines = (await ask(connection, "INFO", "replication")).decode().splitlines()
    connected = [_address(line) for line in lines if line.startswith("slave") and ":ip=" in line]
    # A cluster announces addresses that are meant for clients, but leaves out a new replica.
    addresses = max(topology.replicas_of(primary), connected, key=len)
    return await asyncio.gather(*(_ask(topology, each, settings) for each in addresses))


class FsyncCheck:
    """Whether `count` replicas of a primary can confirm that a write is on their disks."""

    def __init__(self, topology: Topology, count: int) -> None:
        self._topology = topology
        self._count = count
        self._passed: set[Address] = set()

    async def passes(self, primary: Address) -> bool:
        try:
            async with briefly(self._topology.connection(primary)) as connection:
                await ask(connection, "WAITAOF", 0, 0, 1)
            replicas = await ask_replicas(self._topology, primary, *FSYNC_ALWAYS)
        except ResponseError:
            replicas = []  # This Redis has no such command, or the ACL forbids it.
        except FAILURES:
            return primary in self._passed
        if sum(each.confirms_fsync for each in replicas) >= self._count:
            self._passed.add(primary)
        elif primary in self._passed:
            self._passed.remove(primary)
            structlog.get_logger().warning("replica_fsync_unconfirmed", primary=describe(primary))
        return primary in self._passed


def _address(line: str) -> Address:
    fields = dict(each.split("=", 1) for each in line.partition(":")[2].split(","))
    return fields["ip"], int(fields["port"])


async def _ask(topology: Topology, address: Address, settings: tuple[str, ...]) -> Replica:
    try:
        async with briefly(topology.connection(address), _ASK_S) as connection:
            version = pairs(await ask(connection, "HELLO", 2))[b"version"]
            values = pairs(await ask(connection, "CONFIG", "GET", *settings))
    except FAILURES as error:
        return Replica(address, trouble=str(error) or "It did not answer in time.")
    found = {name.decode(): value.decode() for name, value in values.items()}
    return Replica(address, found, tuple(map(int, version.split(b".")[:2])))
