"""A result as the feed shows it. It names no card, so an embargo has nothing to hold back. Pure."""

from collections.abc import Mapping

from samedeal.features.feed.stretches import Item
from samedeal.features.results.result import Result, Run
from samedeal.features.tournaments.index import Brief
from samedeal.protocol.results import FeedResult, FeedSeries, FeedStanding, FeedTournament
from samedeal.race.views import race_url
from samedeal.tournament.views import tournament_url


def row_of(item: Item, names: Mapping[str, str]) -> FeedResult:
    result = item.result
    return FeedResult(
        cursor=str(item.cursor),
        race=result.race,
        url=race_url(result.race),
        game=result.game,
        title=result.policy.title,
        at=result.at,
        listed=result.listed,
        rated=result.rated,
        known_deal=result.known_deal,
        standings=[_standing(run, names[run.player]) for run in result.runs],
        series=_series(result),
        tournament=_tournament(item.tournament) if item.tournament else None,
    )


def _standing(run: Run, name: str) -> FeedStanding:
    return FeedStanding(
        *(run.place, run.seat, run.player, name, run.status, run.home, run.score, run.time_ms),
        lag_ms=run.lag_ms,
        bot=run.bot,
        rating=run.after.value if run.after else None,
        change=run.rating_change,
    )


def _series(result: Result) -> FeedSeries | None:
    if result.series is None:
        return None
    first = result.series.first or result.race
    return FeedSeries(first, f"/s/{first}", result.series.number)


def _tournament(brief: Brief) -> FeedTournament:
    return FeedTournament(brief.id, tournament_url(brief.id), brief.name)
