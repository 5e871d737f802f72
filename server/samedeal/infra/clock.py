"""Redis's clock, which all nodes share. It is kept as an offset, so reading it is free."""

from time import monotonic, time

from samedeal.infra.keys import partition_key
from samedeal.infra.redis.database import Database

DAY_MS = 24 * 60 * 60 * 1000

_SYNCHRONIZE_EVERY_S = 10


class Clock:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._offset = time() - monotonic()
        self._synchronized_at = 0.0

    def now(self) -> int:
        """Milliseconds since the epoch."""
        return int((monotonic() + self._offset) * 1000)

    @property
    def outdated(self) -> bool:
        """By the wall clock, which unlike the monotonic one runs on while the machine sleeps."""
        return abs(time() - self._synchronized_at) > _SYNCHRONIZE_EVERY_S

    async def synchronize(self) -> None:
        """Redis read its clock between question and answer. Move only if outside that span."""
        asked = monotonic()
        seconds, microseconds = await self._database.ask_beside(partition_key(0, ""), "TIME")
        reading = int(seconds) + int(microseconds) / 1e6
        self._offset = min(max(self._offset, reading - monotonic()), reading - asked)
        self._synchronized_at = time()
