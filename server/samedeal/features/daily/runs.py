"""Creates each player's one run of a day's deal, and shows the day's board."""

from collections.abc import Callable
from contextlib import suppress

from samedeal.features.daily.days import (
    daily_settings,
    date_of,
    day_at,
    embargo_end,
    end_of,
    streak,
)
from samedeal.features.daily.ranking import by_daily_run, days_played
from samedeal.features.daily.seeds import DailySeeds
from samedeal.features.daily.sharing import share_line
from samedeal.features.daily.storage import DailyStorage
from samedeal.features.daily.wire import Daily, DailyRun
from samedeal.features.ratings.leaderboards import Leaderboards, Row
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.derived import DerivedStore
from samedeal.infra.keys import new_id
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.policies import DAILY
from samedeal.race.state import Race


class DailyDeals:
    def __init__(
        self,
        hub: Hub,
        seeds: DailySeeds,
        derived: DerivedStore,
        results: CountedResults,
        leaderboards: Leaderboards,
    ) -> None:
        self._hub = hub
        self._derived = derived
        self._results = results
        self._leaderboards = leaderboards
        self._storage = DailyStorage(hub.store.database)
        self.seeds = seeds

    @property
    def today(self) -> int:
        return day_at(self._hub.store.clock.now())

    async def run(
        self, game: str, player: Player, charge: Callable[[], object] = lambda: None
    ) -> str:
        """The id of the player's run of today's deal. A run that never started is replaced.

        `charge` is called before a run is created, and may refuse.
        """
        if player.bot:
            raise Refusal.of("bot_in_daily")
        day = self.today
        race_id = await self._storage.run(day, game, player.id)
        race = await self._race(race_id)
        if race_id and race and race.status != "cancelled":
            return race_id
        charge()
        seed = await self.seeds.seed(day, game)
        if day != self.today:
            return await self.run(game, player)
        # An id without a race is reused: the request that stored it is still at work, or died.
        if race_id is None or race:
            race_id = await self._storage.offer_run(day, game, player.id, new_id(), race_id)
        plan = Plan(
            settings=daily_settings(game),
            deal=seed,
            policy=DAILY,
            embargo_until=end_of(day),
        )
        return await self._hub.create(plan, [(player.id, Join())], race_id)

    async def board(self, game: str, day: int, viewer: str | None, most: int, origin: str) -> Daily:
        """`origin` is for the link in the line to share."""
        board = by_daily_run(day, game)
        under_way = await self._under_way(day, game, viewer) if viewer else None
        rows = await self._leaderboards.top(board, most, also=viewer)
        [size] = await self._derived.read(("ZCARD", board))
        revealed = self._hub.store.clock.now() >= embargo_end(day, game)
        runs = [_daily_run(row, revealed or row.run.player == viewer) for row in rows]
        yours = next((run for run in runs if run.id == viewer), None)
        days = await days_played(self._derived, viewer) if viewer else []
        that_day = streak([each for each in days if each <= day], day).current
        return Daily(
            game=game,
            day=date_of(day).isoformat(),
            ends_at=end_of(day),
            runs=size if len(rows) >= most else len(rows),
            players=runs[:most],
            yours=yours,
            under_way=under_way,
            share=share_line(game, day, yours, that_day, origin) if yours else None,
            streak=streak(days, self.today) if viewer else None,
        )

    async def _under_way(self, day: int, game: str, player: str) -> str | None:
        """The id of the player's unfinished run.

        If the run has just ended, this waits until it is counted, so that the board shows it.
        """
        if await self._leaderboards.row_of(by_daily_run(day, game), player):
            return None
        race_id = await self._storage.run(day, game, player)
        race = await self._race(race_id)
        if race_id and race and race.status == "finished":
            await self._results.of_race(race_id)
        return race_id if race and race.status in ("countdown", "racing") else None

    async def _race(self, race_id: str | None) -> Race | None:
        with suppress(NoSuchRace):
            return await self._hub.race(race_id) if race_id else None
        return None


def _daily_run(row: Row, linked: bool) -> DailyRun:
    run = row.run
    end = (run.status, run.home, run.score, run.time_ms)
    race = row.result.race if linked else None
    return DailyRun(row.place, run.player, row.name, *end, race, run.lag_ms, row.result.outage_ms)
