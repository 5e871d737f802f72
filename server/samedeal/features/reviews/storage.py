"""The reviews that have been worked out."""

from msgspec import msgpack

from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Database
from samedeal.infra.redis.leases import Lease
from samedeal.protocol.bots import SeatReview


class Reviews:
    """Derived from a race's log, and kept as long as the log. A missing one is made again."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, race_id: str) -> dict[int, SeatReview]:
        stored = await self._database.call("HVALS", RaceKeys(race_id).own("review"))
        reviews = (msgpack.decode(each, type=SeatReview) for each in stored)
        return {review.seat: review for review in reviews}

    async def add(self, race_id: str, review: SeatReview) -> None:
        key = RaceKeys(race_id).own("review")
        await self._database.call("HSETNX", key, review.seat, msgpack.encode(review))

    def lease(self, race_id: str) -> Lease:
        return Lease(self._database, RaceKeys(race_id).own("review-lease"))
