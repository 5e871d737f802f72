"""Whether a Redis is set up to keep the promise that no acknowledged move is lost."""

from redis.exceptions import BusyLoadingError, OutOfMemoryError, ResponseError

from samedeal.infra.keys import PARTITIONS, partition_key
from samedeal.infra.redis.barrier import ReplicasBehind
from samedeal.infra.redis.database import Database, Unavailable
from samedeal.infra.redis.replicas import FSYNC_ALWAYS, Replica, ask_replicas
from samedeal.infra.redis.topology import FAILURES, Stopped
from samedeal.infra.redis.url import describe

OLDEST_VERSION = 7
# Why the private Redis last died, for as long as it may well die again.
UNSTABLE_KEY = "sd:{private}:unstable"

_NEEDED = {**FSYNC_ALWAYS, "aof-load-truncated": "no", "maxmemory-policy": "noeviction"}
_MAKE_SURE = f"Make sure that it has {', '.join(map(' '.join, _NEEDED.items()))}."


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


async def replica_counts(database: Database) -> list[int]:
    """How many replicas are connected to each primary."""
    return [int(each["connected_slaves"]) for each in await info(database, "replication")]


async def weaknesses(database: Database) -> list[str]:
    """One sentence for each way in which a move could be lost."""
    found = await _weaknesses_of_primaries(database)
    try:
        for primary in database.topology.primaries:
            for replica in await ask_replicas(database.topology, primary, *_NEEDED):
                found += _weaknesses_of(replica)
    except FAILURES as error:
        raise Unavailable(error) from None
    replicas = max(await replica_counts(database))
    if replicas > database.replicas:
        found.append(
            f"A failover may promote a replica that lags, unless --redis-replicas is {replicas}."
        )
    return found


async def _weaknesses_of_primaries(database: Database) -> list[str]:
    found = []
    try:
        for name, needed in _NEEDED.items():
            values = {reply[1].decode() for reply in await database.ask_all("CONFIG", "GET", name)}
            found += [f"Redis has {name} {value}, not {needed}." for value in values - {needed}]
    except (Unavailable, IndexError) as trouble:
        if isinstance(trouble, Unavailable) and not isinstance(trouble.error, ResponseError):
            raise
        found.append(f"Redis does not show its settings. {_MAKE_SURE}")
    return found


def _weaknesses_of(replica: Replica) -> list[str]:
    """A replica needs what its primary needs, since it may take its place."""
    who = f"The replica at {describe(replica.address)}"
    if replica.trouble or replica.settings.keys() != _NEEDED.keys():
        cause = (replica.trouble or "It hides them").rstrip(".")
        return [f"{who} cannot be asked for its settings. {cause}. {_MAKE_SURE}"]
    return [
        f"{who} has {name} {replica.settings[name]}, not {needed}."
        for name, needed in _NEEDED.items()
        if replica.settings[name] != needed
    ]


async def check_writable(database: Database) -> None:
    """Raises `Unavailable` unless every primary takes a write, which a full one does not."""
    keys = (partition_key(partition, "replicated") for partition in PARTITIONS)
    for key in {database.topology.primary(key): key for key in keys}.values():
        # With XX and no such key, nothing is written.
        await database.call("SET", key, 1, "XX")


async def why_not_ready(database: Database) -> str | None:
    """Anybody may read the answer, so it has none of Redis's own words, which can name hosts."""
    try:
        await check_writable(database)
        summary = await database.call("GET", UNSTABLE_KEY)
    except Unavailable as trouble:
        return _public_cause(trouble.error)
    return f"The private Redis keeps stopping. {summary.decode()}" if summary else None


def _public_cause(error: BaseException) -> str:
    match error:
        case Stopped() | ReplicasBehind():
            return str(error)
        case OutOfMemoryError():
            return "Redis is full: it has reached its maxmemory."
        case BusyLoadingError():
            return "Redis is loading its data."
        case _ if str(error).startswith("MISCONF"):
            return "Redis cannot write to its disk."
    return "Redis does not answer, or refuses to write. The server's log says why."
