"""Fills an empty Redis from a backup."""

from collections.abc import AsyncIterator, Awaitable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress

from redis.exceptions import ResponseError

from samedeal.features.archive.moves import Mover, ended_at
from samedeal.hosting.backup.contents import is_left_out
from samedeal.hosting.backup.file import BackupProblem, Part
from samedeal.hosting.backup.logs import BackedUpLog, assemble_logs
from samedeal.hosting.batches import in_batches
from samedeal.hosting.log_kinds import RACES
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


async def restore(store: Store, parts: Iterable[Part], archive_after_s: int = 0) -> int:
    """Returns the number of races. A rebuild has yet to derive data and resume tournaments.

    If the store has an archive, the logs that are due go there and never take room in Redis.
    """
    due_by = store.clock.now() - archive_after_s * 1000
    # Each primary gets its parts in the file's order, on its one connection.
    await in_batches(_writes(store, parts, due_by))
    in_redis = {race_id async for race_id in store.logs.ids_in_redis()}
    await in_batches(_resume(store, RaceKeys(race_id)) for race_id in in_redis)
    return len(await RACES.ids(store))


def _writes(store: Store, parts: Iterable[Part], due_by: int) -> Iterator[Awaitable[object]]:
    mover = Mover(store)
    for each in assemble_logs(parts) if store.archive else parts:
        if isinstance(each, Part):
            yield _write(store.database, each)
        elif _is_due(store, each, due_by):
            yield mover.put(each.keys, each.entries)
        else:
            yield from (_write(store.database, part) for part in each.parts())


def _is_due(store: Store, log: BackedUpLog, due_by: int) -> bool:
    """Any other goes to Redis, where a rebuild names it and a repair can mend it."""
    if log.expires_at or not log.is_sound:
        return False
    at = ended_at(log.kind.logs(store), log.entries)
    return at is not None and at <= due_by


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
