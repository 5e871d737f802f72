"""Redis's clock, which all servers share, read without asking each time."""

from time import monotonic, time

from samedeal.infra.keys import partition_key
from samedeal.infra.redis.database import Database


class Clock:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._offset = time() - monotonic()

    def now(self) -> int:
        """Milliseconds since the epoch."""
        return int((monotonic() + self._offset) * 1000)

    async def synchronize(self) -> None:
        """Move only as far as the answer proves necessary, so a slow answer does no harm."""
        asked = monotonic()
        seconds, microseconds = await self._database.ask_beside(partition_key(0, ""), "TIME")
        reading = int(seconds) + int(microseconds) / 1e6
        self._offset = min(max(self._offset, reading - monotonic()), reading - asked)
