"""What a rated race does to its players' ratings."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace
from openskill.models import PlackettLuce

from samedeal.features.ratings.settling import count_match, why_uncounted
from samedeal.features.results.effort import effort
from samedeal.features.results.result import Discount, Rating, Result, Run, Uncounted

# The rating shown is the mean, so that a win never lowers it and a loss never raises it.
NEWCOMER = Rating(mu=1500, sigma=300, races=0)
# A win lifts a rating at most this far above the loser's, so easy wins do not add up.
WIDEST_LEAD = 250

# Beyond that lead the favourite can gain nothing, so it must not risk much. The underdog gets the
# same share, or two players could make points by taking turns to win.
_SHARE_OF_AN_UPSET = 0.2
# A racer is compared with this many above and below, since all pairs grow with the square.
_NEIGHBOURS = 7
# The best first. A duel that was played adds a rival who has been met, even if it does not count.
_USE_FOR_SETTLING: dict[Uncounted | None, int] = {None: 0, "new_rival": 1, "same_rival": 1}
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
    duels: list[list[Run]] = [[] for _ in result.runs]
    for pair in _pairs(len(result.runs)):
        runs, before = [result.runs[at] for at in pair], [earlier[at] for at in pair]
        for at, run in zip(pair, _duel(runs, before, result.rules_version), strict=True):
            duels[at].append(run)
    return replace(result, runs=tuple(map(_averaged, duels)))


def _pairs(racers: int) -> Iterator[tuple[int, int]]:
    for one in range(racers):
        for other in range(one + 1, min(one + 1 + _NEIGHBOURS, racers)):
            yield one, other


def _duel(runs: Sequence[Run], earlier: Sequence[Rating], rules_version: int) -> tuple[Run, Run]:
    """Two runs, rated as if they had been a match by themselves."""
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in earlier]
    later = _MODEL.rate(teams, ranks=[run.place for run in runs])
    one, other = (
        _Side(run, before, after.mu, after.sigma)
        for run, before, [after] in zip(runs, earlier, later, strict=True)
    )
    if rules_version == 1:
        return _in_full(one), _in_full(other)
    return _as_earned(one, other), _as_earned(other, one)


def _averaged(duels: Sequence[Run]) -> Run:
    """A race weighs as one match, however many raced. It helps to settle if any duel would."""
    run = min(duels, key=lambda each: _USE_FOR_SETTLING.get(each.uncounted, 2))
    ratings = [each.after for each in duels if each.after]
    mu, sigma = fmean(each.mu for each in ratings), fmean(each.sigma for each in ratings)
    discount = next((each.discount for each in duels if each.discount), None)
    assert run.after
    return replace(run, after=replace(run.after, mu=mu, sigma=sigma), discount=discount)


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
