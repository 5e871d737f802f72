"""A rating's history as a line chart."""

from collections.abc import Sequence
from typing import NamedTuple

from samedeal.features.profiles.stats import CURVE_POINTS
from samedeal.features.ratings.model import NEWCOMER

_STEP = 50


class Chart(NamedTuple):
    """`points` fill a box of 100 by 100, with `high` at its top and one step across a race."""

    points: str
    low: int
    high: int
    first: int
    races: int


def chart(curve: Sequence[tuple[int, int]]) -> Chart:
    ratings = [rating for _, rating in curve]
    if len(ratings) < CURVE_POINTS:
        ratings.insert(0, NEWCOMER.value)
    low, high = (min(ratings) - 1) // _STEP * _STEP, (max(ratings) // _STEP + 1) * _STEP
    races = len(ratings) - 1
    points = (
        f"{100 * step / races:.1f},{100 * (high - rating) / (high - low):.1f}"
        for step, rating in enumerate(ratings)
    )
    return Chart(" ".join(points), low, high, ratings[0], races)
