"""Puts the settled ratings first on the boards that an earlier release ordered by rating alone."""

import asyncio

from samedeal.features.ratings.rankings import TIER, by_rating, skills
from samedeal.features.ratings.settling import MATCHES_TO_SETTLE
from samedeal.features.results.derived import DerivedStore, rank_score
from samedeal.infra.redis.database import Script, Unavailable
from samedeal.rules.games import GAMES

_ROWS_A_STEP = 500
_RETRY_S = 5

_TIER_ROWS = Script(__package__, "tier_rows")


class BoardUpgrade:
    """It runs at every start, since an earlier one may have been cut short."""

    def __init__(self, derived: DerivedStore) -> None:
        self._derived = derived

    async def run(self) -> None:
        while True:
            try:
                await self.upgrade()
                break
            except Unavailable:
                await asyncio.sleep(_RETRY_S)
        # A background service that returns is started again.
        await asyncio.Future()

    async def upgrade(self) -> None:
        terms = (rank_score(TIER, 0), MATCHES_TO_SETTLE, _ROWS_A_STEP)
        for game in GAMES:
            while await self._derived.run(_TIER_ROWS, (by_rating(game), skills(game)), *terms):
                pass
