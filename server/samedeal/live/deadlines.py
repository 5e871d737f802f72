"""The races that are due to change by themselves, and the outages that rated races ran into."""

from samedeal.infra.clock import Clock
from samedeal.infra.keys import RaceKeys, partition_key
from samedeal.infra.redis.database import Database, Script, Unavailable

SWEEP_EVERY_S = 1.0
OUTAGE_MS = 3000

_SWEEP = Script(__package__, "sweep")


class Deadlines:
    """An outage is a time in which no server could reach a partition."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._in_touch: dict[int, tuple[int, int]] = {}

    async def overdue(self, partition: int) -> list[str]:
        """The ids of races, each with `SEAT_CHECK` after it if that is what is due.

        To be asked every `SWEEP_EVERY_S`, which is also how a server shows that it is up.
        """
        races, _ = await self._sweep(partition, patience_ms=OUTAGE_MS)
        return [race_id.decode() for race_id in races]

    async def last_outage(self, keys: RaceKeys) -> int:
        """When the latest outage of a rated race's partition ended, or 0."""
        _, outage = await self._sweep(keys.partition, patience_ms=0)
        return outage

    async def forget(self, keys: RaceKeys) -> None:
        """For a race whose log is gone."""
        await self._database.call("ZREM", keys.shared("deadlines"), keys.id)

    async def _sweep(self, partition: int, patience_ms: int) -> tuple[list[bytes], int]:
        now = self._clock.now()
        since, until = self._in_touch.get(partition, (now, now))
        if now - until > OUTAGE_MS:
            since = now
        self._in_touch[partition] = (since, now)
        keys = [partition_key(partition, name) for name in ("deadlines", "rated", "uptime")]
        try:
            races, outage = await self._database.run(_SWEEP, keys, now, since, patience_ms)
        except Unavailable:
            self._in_touch.pop(partition, None)
            raise
        return races, outage
