"""Made-up matches, rated by the server's own code without Redis."""

from samedeal.features.ratings.model import NEWCOMER, rate
from samedeal.features.results.result import Result, Run

PLAYED = 40


def match_result(first, second, moves=(PLAYED, PLAYED), tied=False, rules_version=2, race="race"):
    """`moves` are each player's different moves."""
    runs = tuple(
        Run(seat, player, False, None, place, "stopped", 0, 0, 0, False, different_moves=made)
        for seat, player, place, made in [(0, first, 1, moves[0]), (1, second, 2 - tied, moves[1])]
    )
    terms = ("munger", "match", True, True, False, None)
    return Result(race, 0, *terms, runs, opening_moves=0, rules_version=rules_version)


class Ladder:
    def __init__(self, rules_version=2, **ratings):
        self.rules_version = rules_version
        self.ratings = {("munger", player): rating for player, rating in ratings.items()}

    def rating(self, player):
        return self.ratings.get(("munger", player), NEWCOMER)

    def match(self, first, second, moves=(PLAYED, PLAYED), tied=False):
        """Returns the two rated runs."""
        result = match_result(first, second, moves, tied, self.rules_version)
        runs = rate(result, self.ratings).runs
        self.ratings |= {("munger", run.player): run.after for run in runs}
        return runs
