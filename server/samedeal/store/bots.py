"""The races in which the server's bots have to play, the hints in hand, and finished reviews."""

from msgspec import msgpack

from samedeal.protocol.bots import SeatReview
from samedeal.store.database import Database
from samedeal.store.keys import RaceKeys, partition_key
from samedeal.store.leases import Lease

_HINTS_KEPT_S = 3600


class BotRaces:
    """A race is added when its countdown begins, by the same step that logs it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def ids(self, partition: int) -> list[str]:
        races = await self._database.call("SMEMBERS", partition_key(partition, "bots"))
        return [race_id.decode() for race_id in races]

    def lease(self, race_id: str) -> Lease:
        return Lease(self._database, _key(race_id, "bots-lease"))

    async def retire(self, race_id: str) -> None:
        """Its bots have ended, though people may race on for an hour."""
        await self._database.call("SREM", RaceKeys(race_id).shared("bots"), race_id)


class HintPlans:
    """For each solo race, the latest plan: the move to suggest at each position on its way."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, race_id: str) -> dict[bytes, str | None]:
        plan = await self._database.call("GET", _key(race_id, "hints"))
        return msgpack.decode(plan, type=dict[bytes, str | None]) if plan else {}

    async def write(self, race_id: str, plan: dict[bytes, str | None]) -> None:
        key = _key(race_id, "hints")
        await self._database.call("SET", key, msgpack.encode(plan), "EX", _HINTS_KEPT_S)


class Reviews:
    """Derived from the logs, and kept for as long. One that is missing is worked out again."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, race_id: str) -> dict[int, SeatReview]:
        stored = await self._database.call("HVALS", _key(race_id, "review"))
        reviews = (msgpack.decode(each, type=SeatReview) for each in stored)
        return {review.seat: review for review in reviews}

    async def add(self, race_id: str, review: SeatReview) -> None:
        key = _key(race_id, "review")
        await self._database.call("HSETNX", key, review.seat, msgpack.encode(review))

    def lease(self, race_id: str) -> Lease:
        return Lease(self._database, _key(race_id, "review-lease"))


def _key(race_id: str, name: str) -> str:
    return RaceKeys(race_id).shared(f"{name}:{race_id}")
