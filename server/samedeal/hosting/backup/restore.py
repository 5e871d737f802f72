"""Fills an empty Redis from a backup."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from redis.exceptions import ResponseError

from samedeal.hosting.backup.contents import is_left_out
from samedeal.hosting.backup.file import BackupProblem, Part
from samedeal.hosting.batches import in_batches
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Argument, Database, Script, Unavailable
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.race.events import Cancelled, Finished
from samedeal.race.transitions import fold

_UNFINISHED = "sd:{import}:unfinished"
_ADDS = {
    "string": "SET",
    "list": "RPUSH",
    "set": "SADD",
    "hash": "HSET",
    "zset": "ZADD",
    "stream": "XADD",
}

_RESTORE = Script(__package__, "restore")


async def is_unfinished(database: Database) -> bool:
    """Whether an import has begun and not ended. No server may start then."""
    return bool(await database.call("EXISTS", _UNFINISHED))


@asynccontextmanager
async def claim_empty_redis(database: Database) -> AsyncIterator[None]:
    """Claims an empty Redis. An import that fails leaves it claimed, for the next one to clear."""
    await _refuse_if_served(database)
    started_before, remains = await is_unfinished(database), set()
    async for key in database.scan("*"):
        if not (is_left_out(key) or (started_before and key.startswith("sd:"))):
            raise BackupProblem("This Redis already has data, and an import needs an empty one.")
        remains.add(key)
    await in_batches(database.call("UNLINK", key) for key in remains - {_UNFINISHED})
    await database.call("SET", _UNFINISHED, 1)
    yield
    await database.call("DEL", _UNFINISHED)


async def restore(store: Store, parts: Iterable[Part]) -> int:
    """Returns the number of races. A rebuild has yet to derive data and resume tournaments."""
    # Each primary gets its parts in the file's order, on its one connection.
    await in_batches(_write(store.database, part) for part in parts)
    races = {race_id async for race_id in store.logs.race_ids()}
    await in_batches(_resume(store, RaceKeys(race_id)) for race_id in races)
    return len(races)


async def _refuse_if_served(database: Database) -> None:
    """A server listens on channels. All of a Redis's databases share those, so ask who listens."""
    if not any(await database.ask_all("PUBSUB", "SHARDCHANNELS", "sd:*")):
        return
    try:
        listeners = b"".join(await database.ask_all("CLIENT", "LIST", "TYPE", "pubsub"))
    except Unavailable as trouble:
        if not isinstance(trouble.error, ResponseError):
            raise
        raise BackupProblem(
            "A Samedeal server is using this Redis. Stop it first. If it uses another database, "
            "let this user run CLIENT LIST, which shows that: +client|list."
        ) from None
    # A server has only shard channels, which Redis 7.0.0 does not count in a field of their own.
    server = {b"db=%d" % database.topology.url.options.get("db", 0), b"sub=0", b"psub=0"}
    if any(server <= set(line.split()) for line in listeners.splitlines()):
        raise BackupProblem("A Samedeal server is using this Redis database. Stop it first.")


async def _write(database: Database, part: Part) -> None:
    items: list[Argument] = []
    for item in part.items:
        items += (len(item), *item)
    await database.run(_RESTORE, [part.key], _ADDS[part.type], part.expires_at or "", *items)


async def _resume(store: Store, keys: RaceKeys) -> None:
    """Restores the indexes of a race that is not over, such as its deadline."""
    # The rebuild names a log that cannot be read, which must not keep the others out.
    with suppress(NoSuchRace, ValueError, LookupError, TypeError):
        if not isinstance(await store.logs.last_event(keys), Finished | Cancelled):
            for effect in store.logs.effects(keys, None, fold(await store.logs.read(keys.id))):
                await store.database.call(*effect)
