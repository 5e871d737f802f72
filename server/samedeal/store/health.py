"""Whether a Redis is set up to keep the promise that no acknowledged move is lost."""

from samedeal.store.database import Database, Unavailable
from samedeal.store.keys import PARTITIONS, partition_key

OLDEST_VERSION = 7

_NEEDED = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}


async def info(database: Database, section: str) -> list[dict[str, str]]:
    """A section of INFO, for each primary."""
    replies: list[bytes] = await database.ask_all("INFO", section)
    return [
        dict(line.split(":", 1) for line in reply.decode().splitlines() if ":" in line)
        for reply in replies
    ]


async def version(database: Database) -> int:
    """The major version of the oldest primary."""
    servers = await info(database, "server")
    return min(int(server["redis_version"].partition(".")[0]) for server in servers)


async def weaknesses(database: Database) -> list[str]:
    """One sentence for each way in which a move could be lost."""
    found = []
    try:
        for name, needed in _NEEDED.items():
            values = {reply[1].decode() for reply in await database.ask_all("CONFIG", "GET", name)}
            found += [f"Redis has {name} {value}, not {needed}." for value in values - {needed}]
    except (Unavailable, IndexError):
        needed = ", ".join(f"{name} {value}" for name, value in _NEEDED.items())
        found.append(f"Redis does not show its settings. Make sure that it has {needed}.")
    replicas = max(int(each["connected_slaves"]) for each in await info(database, "replication"))
    if replicas > database.replicas:
        found.append(
            f"A failover may promote a replica that lags, unless --redis-replicas is {replicas}."
        )
    return found


async def check_writable(database: Database) -> None:
    """Raises `Unavailable` unless every primary takes a write, which a full one does not."""
    keys = (partition_key(partition, "replicated") for partition in PARTITIONS)
    # With XX and no such key nothing is written, but only a real write tests the replicas.
    only_if = () if database.replicas else ("XX",)
    for key in {database.topology.primary(key): key for key in keys}.values():
        await database.call("SET", key, 1, *only_if)
