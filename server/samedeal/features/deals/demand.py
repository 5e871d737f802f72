"""How many deals of each kind were dealt on each of the last days, by all nodes."""

import asyncio
from collections import Counter
from itertools import product
from typing import get_args

from samedeal.features.deals.search import Kind
from samedeal.infra.clock import DAY_MS, Clock
from samedeal.infra.redis.database import Database, Script
from samedeal.players.grading import Grade
from samedeal.rules.games import GAMES

# Today and a whole week before it, so that a weekly class finds its deals.
DAYS = 8

_KINDS = [Kind(*each) for each in product(GAMES, get_args(Grade))]
_COUNT_DEAL = Script(__package__, "count_deal")


class Demand:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def count(self, kind: Kind) -> None:
        await self._database.run(_COUNT_DEAL, [self._key(0)], _field(kind), DAYS * DAY_MS)

    async def peaks(self) -> Counter[Kind]:
        """For each kind in use, the deals of its busiest day."""
        fields = [_field(kind) for kind in _KINDS]
        days = (self._database.call("HMGET", self._key(ago), *fields) for ago in range(DAYS))
        peaks = Counter[Kind]()
        for day in await asyncio.gather(*days):
            peaks |= Counter({kind: int(n) for kind, n in zip(_KINDS, day, strict=True) if n})
        return peaks

    def _key(self, days_ago: int) -> str:
        return f"sd:{{seeds}}:demand:{self._clock.now() // DAY_MS - days_ago}"


def _field(kind: Kind) -> str:
    return f"{kind.game}:{kind.grade}"
