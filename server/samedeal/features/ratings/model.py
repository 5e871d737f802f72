"""What a rated race does to its players' ratings."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace
from openskill.models import PlackettLuce

from samedeal.features.ratings.settling import count_match, why_uncounted
from samedeal.features.results.effort import effort
from samedeal.features.results.result import Discount, Rating, Result, Run

# The rating shown is the mean, so that a win never lowers it and a loss never raises it.
NEWCOMER = Rating(mu=1500, sigma=300, races=0)
# A win lifts a rating at most this far above the loser's, so easy wins do not add up.
WIDEST_LEAD = 250

# Beyond that lead the favourite can gain nothing, so it must not risk much. The underdog gets the
# same share, or two players could make points by taking turns to win.
_SHARE_OF_AN_UPSET = 0.2
_MODEL = PlackettLuce(mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, beta=150, tau=5)


class _Side(NamedTuple):
    """`mu` and `sigma` are the player's after the match, if it counts in full."""

    run: Run
    before: Rating
    mu: float
    sigma: float

    @property
    def change(self) -> float:
        return self.mu - self.before.mu

    @property
    def effort(self) -> float:
        return effort(self.run.different_moves)


def rate(result: Result, ratings: Mapping[tuple[str, str], Rating]) -> Result:
    """Adds each run's rating before and after the race. `ratings` are by game and player."""
    if not (result.rated and result.runs):
        return result
    earlier = [ratings.get((result.game, run.player), NEWCOMER) for run in result.runs]
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in earlier]
    later = _MODEL.rate(teams, ranks=[run.place for run in result.runs])
    sides = [
        _Side(run, before, after.mu, after.sigma)
        for run, before, [after] in zip(result.runs, earlier, later, strict=True)
    ]
    if result.rules_version == 1:
        return replace(result, runs=tuple(map(_in_full, sides)))
    # A quick match has two seats. With more, each would be judged against the best of the others.
    runs = (_as_earned(side, sides[1] if side is sides[0] else sides[0]) for side in sides)
    return replace(result, runs=tuple(runs))


def _in_full(own: _Side) -> Run:
    """Under the first ruleset every match moves a rating in full, and helps to settle it."""
    after = replace(own.before, mu=own.mu, sigma=own.sigma, races=own.before.races + 1)
    return replace(own.run, before=own.before, after=after)


def _as_earned(own: _Side, rival: _Side) -> Run:
    before = own.before
    share, discount = _share(own, rival)
    # A match that was not played says nothing about skill, so it leaves the uncertainty as it was.
    learnt = min(share, own.effort, rival.effort)
    uncounted = why_uncounted(own.run, before, rival.run, rival.before)
    after = replace(
        count_match(before, rival.run.player, uncounted),
        mu=before.mu + share * own.change,
        sigma=before.sigma + learnt * (own.sigma - before.sigma),
    )
    return replace(own.run, before=before, after=after, discount=discount, uncounted=uncounted)


def _share(own: _Side, rival: _Side) -> tuple[float, Discount | None]:
    """How much of the full change a player gets, and why if it is not all."""
    if own.change < 0:
        share, discount = _share_for_gap(rival, own)
        # Walking away costs the whole loss, whoever the rival is.
        share = max(share, 1 - own.effort)
    else:
        share, discount = _share_for_gap(own, rival)
        if rival.effort <= share:
            share, discount = rival.effort, "rival_hardly_played"
    return share, discount if share < 1 else None


def _share_for_gap(gainer: _Side, loser: _Side) -> tuple[float, Discount]:
    lead = gainer.before.mu - loser.before.mu
    if lead < -WIDEST_LEAD:
        return _SHARE_OF_AN_UPSET, "upset"
    room = max(WIDEST_LEAD - lead, 0)
    return room / gainer.change if room < gainer.change else 1, "wide_lead"
