"""What is derived from daily runs: each day's ranking, and the days on which a player ran."""

from collections.abc import Iterator

from samedeal.features.daily.days import day_at
from samedeal.features.results.derived import Command, DerivedKey, DerivedStore, rank_score
from samedeal.features.results.result import Result

_SLOWER_THAN_ANY_WIN = 4_000_000


def by_daily_run(day: int, game: str) -> DerivedKey:
    return DerivedKey(f"daily:{day}:{game}")


def rank_run(serial: int, result: Result) -> Iterator[Command]:
    """Wins come first, by time, and then the other runs, by score."""
    if result.policy.leaderboard != "daily" or not result.embargo_until:
        return
    day = day_at(result.embargo_until) - 1
    for run in result.runs:
        rank = run.time_ms if run.status == "won" else _SLOWER_THAN_ANY_WIN - run.score
        yield "ZADD", by_daily_run(day, result.game), "NX", rank_score(rank, serial), run.player
        yield "ZADD", _days(run.player), day, day


async def days_played(derived: DerivedStore, player: str) -> list[int]:
    """Earliest first."""
    [days] = await derived.read(("ZRANGE", _days(player), 0, -1))
    return [int(day) for day in days]


def _days(player: str) -> DerivedKey:
    return DerivedKey(f"days:{player}")
