"""How the daily backups have gone, kept in Redis so that every node can show it."""

from msgspec import Struct

from samedeal.infra.redis.database import Database

_KEY = "sd:{backups}:status"


class Failure(Struct, frozen=True):
    """`cause` is for the operator, and may name a path or a host."""

    at: int
    cause: str


class BackupStatus(Struct, frozen=True):
    """`made_at` is when the last good backup began. A later success clears `failure`."""

    made_at: int | None
    failure: Failure | None


async def backup_status(database: Database) -> BackupStatus:
    made_at, failed_at, cause = await database.call("HMGET", _KEY, "made_at", "failed_at", "cause")
    failure = Failure(int(failed_at), cause.decode()) if failed_at else None
    return BackupStatus(int(made_at) if made_at else None, failure)


async def note_backup(database: Database, made_at: int) -> None:
    await database.call("HSET", _KEY, "made_at", made_at)


async def note_failure(database: Database, failure: Failure) -> None:
    await database.call("HSET", _KEY, "failed_at", failure.at, "cause", failure.cause)


async def clear_failure(database: Database) -> None:
    await database.call("HDEL", _KEY, "failed_at", "cause")
