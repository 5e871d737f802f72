"""How often a game can be won, going by a sample of deals."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

from msgspec import Struct

from samedeal.solver.solver import Verdict

CONFIDENCE = 0.95


class Odds(Struct, frozen=True):
    """The `interval` of the winnable share holds whichever way the unknown deals would fall."""

    game: str
    deals: int
    winnable: int
    lost: int
    unknown: int
    interval: tuple[float, float]


def odds_of(game_id: str, verdicts: Iterable[Verdict]) -> Odds:
    tally = Counter(verdicts)
    deals, winnable, lost = tally.total(), tally["winnable"], tally["lost"]
    interval = wilson_interval(winnable, deals)[0], wilson_interval(deals - lost, deals)[1]
    return Odds(game_id, deals, winnable, lost, tally["unknown"], interval)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Unlike the textbook interval, Wilson's is still honest for shares near 0 and 1."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    spread = z * sqrt(successes * (trials - successes) / trials + z * z / 4)
    centre, scale = successes + z * z / 2, trials + z * z
    return round((centre - spread) / scale, 6) + 0.0, round((centre + spread) / scale, 6)
