"""What the league's templates need worked out: a rating's chart, and whose names look alike."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from samedeal.league.profiles import CURVE_POINTS
from samedeal.league.ratings import NEWCOMER
from samedeal.protocol.names import plain_name

_STEP = 50


class Named(Protocol):
    id: str
    name: str


class Chart(NamedTuple):
    """`points` fill a box of 100 by 100, from `high` at its top to `low`, a race a step."""

    points: str
    low: int
    high: int
    first: int
    races: int


def chart(curve: Sequence[tuple[int, int]]) -> Chart:
    ratings = [rating for _, rating in curve]
    if len(ratings) < CURVE_POINTS:
        ratings.insert(0, NEWCOMER.rating)
    low, high = (min(ratings) - 1) // _STEP * _STEP, (max(ratings) // _STEP + 1) * _STEP
    races = len(ratings) - 1
    points = (
        f"{100 * step / races:.1f},{100 * (high - rating) / (high - low):.1f}"
        for step, rating in enumerate(ratings)
    )
    return Chart(" ".join(points), low, high, ratings[0], races)


def namesakes(*lists: Iterable[Named]) -> set[str]:
    """The ids of those who could be taken for another player on the same page."""
    looks = {row.id: plain_name(row.name) for rows in lists for row in rows}
    counts = Counter(looks.values())
    return {player for player, look in looks.items() if counts[look] > 1}
