"""The races in which the server's bots have to play, and the plans behind hints."""

from collections.abc import Iterator

from msgspec import msgpack

from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Database
from samedeal.infra.redis.leases import Lease
from samedeal.infra.timers import wake_up
from samedeal.live.effects import Effect
from samedeal.race.state import Race

_HINTS_KEPT_S = 3600


def index_bot_race(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.starts_at and any(seat.level for seat in race.seats.values()):
        yield "SREM" if race.over else "SADD", keys.shared("bots"), keys.id
        yield wake_up(keys.partition, "bots", race.at)


class BotRaces:
    """A race is added when its countdown begins, by the same step that logs it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def lease(self, race_id: str) -> Lease:
        return Lease(self._database, RaceKeys(race_id).own("bots-lease"))

    async def retire(self, race_id: str) -> None:
        """Its bots have ended, though people may race on for an hour."""
        await self._database.call("SREM", RaceKeys(race_id).shared("bots"), race_id)


class HintPlans:
    """For each solo race, the latest plan: the move to suggest at each position on its way."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, race_id: str) -> dict[bytes, str | None]:
        plan = await self._database.call("GET", RaceKeys(race_id).own("hints"))
        return msgpack.decode(plan, type=dict[bytes, str | None]) if plan else {}

    async def write(self, race_id: str, plan: dict[bytes, str | None]) -> None:
        key = RaceKeys(race_id).own("hints")
        await self._database.call("SET", key, msgpack.encode(plan), "EX", _HINTS_KEPT_S)
