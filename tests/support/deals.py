"""Deals that a test can win."""

from functools import cache
from itertools import count

from samedeal.players.grading import find_seed, winning_line


@cache
def winnable(game):
    """A seed, and moves that win its deal."""
    seed = find_seed(game, "fair", (f"{game}-{number}" for number in count()))
    return seed, tuple(str(move) for move in winning_line(game, seed))
