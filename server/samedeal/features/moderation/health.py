"""The site's health, as moderators see it."""

import asyncio

from msgspec import Struct

from samedeal.features.archive.archiver import ArchiveHealth, Archiver
from samedeal.features.results.log import ResultLog
from samedeal.infra.backup_status import BackupStatus, backup_status
from samedeal.infra.keys import PARTITIONS, partition_key
from samedeal.infra.players import BANS, NAMES
from samedeal.infra.redis import health
from samedeal.live.store import Store
from samedeal.web.config import Config

_NEARLY_FULL = 0.9
# One is made each UTC day.
_BACKUP_OVERDUE_MS = 26 * 60 * 60 * 1000


class Memory(Struct):
    """Of one primary. `limit_bytes` is its maxmemory, or null without one."""

    used_bytes: int
    limit_bytes: int | None


class Health(Struct):
    """`warnings` has a sentence for each thing that the operator should see to.

    `open_races` are those that are not over. `daily_backups` is of the node that answers.
    """

    warnings: list[str]
    redis_version: str
    memory: list[Memory]
    players: int
    banned: int
    open_races: int
    finished_races: int
    archive: ArchiveHealth
    daily_backups: bool
    backup: BackupStatus


class HealthCheck:
    def __init__(
        self, store: Store, config: Config, archiver: Archiver, results: ResultLog
    ) -> None:
        self._results = results
        self._store = store
        self._database = store.database
        self._config = config
        self._archiver = archiver

    async def read(self) -> Health:
        database = self._database
        archive, backup = await asyncio.gather(self._archiver.health(), backup_status(database))
        memory = [
            Memory(int(each["used_memory"]), int(each.get("maxmemory", 0)) or None)
            for each in await health.info(database, "memory")
        ]
        versions = {each["redis_version"] for each in await health.info(database, "server")}
        warnings = [
            await health.why_not_ready(database),
            _memory_warning(memory),
            archive.problem,
            self._backup_warning(backup),
            *await health.weaknesses(database),
        ]
        deadlines = (database.call("ZCARD", partition_key(p, "deadlines")) for p in PARTITIONS)
        return Health(
            warnings=[*filter(None, warnings)],
            redis_version=", ".join(sorted(versions)),
            memory=memory,
            players=await database.call("HLEN", NAMES),
            banned=await database.call("SCARD", BANS),
            open_races=sum(await asyncio.gather(*deadlines)),
            finished_races=await self._results.count(),
            archive=archive,
            daily_backups=self._config.backup_dir is not None,
            backup=backup,
        )

    def _backup_warning(self, backup: BackupStatus) -> str | None:
        if backup.failure:
            return f"The last backup failed. {backup.failure.cause}"
        if backup.made_at and self._store.clock.now() - backup.made_at > _BACKUP_OVERDUE_MS:
            return "The last backup is more than a day old."
        return None


def _memory_warning(memory: list[Memory]) -> str | None:
    share = max(each.used_bytes / each.limit_bytes if each.limit_bytes else 0 for each in memory)
    return f"Redis has used {share:.0%} of its maxmemory." if share >= _NEARLY_FULL else None
