"""What a rated race does to its players' ratings."""

from collections.abc import Mapping

from msgspec.structs import replace
from openskill.models import PlackettLuce

from samedeal.features.results.result import Rating, Result

# The rating shown is the mean, so that a win always raises it and a loss always lowers it.
NEWCOMER = Rating(mu=1500, sigma=300, races=0)
RACES_TO_SETTLE = 10

_MODEL = PlackettLuce(mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, beta=150, tau=5)


def provisional(rating: Rating) -> bool:
    return rating.races < RACES_TO_SETTLE


def rate(result: Result, ratings: Mapping[tuple[str, str], Rating]) -> Result:
    """Adds each run's rating before and after the race. `ratings` are by game and player."""
    if not (result.rated and result.runs):
        return result
    earlier = [ratings.get((result.game, run.player), NEWCOMER) for run in result.runs]
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in earlier]
    later = _MODEL.rate(teams, ranks=[run.place for run in result.runs])
    runs = (
        replace(run, before=before, after=Rating(after.mu, after.sigma, before.races + 1))
        for run, before, [after] in zip(result.runs, earlier, later, strict=True)
    )
    return replace(result, runs=tuple(runs))
