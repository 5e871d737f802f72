"""Deals that a test can win."""

from functools import cache
from itertools import count

from samedeal.players.grading import winning_line
from samedeal.players.panel import at_least
from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import find_game
from samedeal.solver.relaxation import proves_lost
from samedeal.solver.state import state_of


@cache
def winnable(game):
    """A seed, and moves that win its deal. The plain player alone finds it, which is quick."""
    for seed in (f"{game}-{number}" for number in count()):
        table = deal_seed(find_game(game), seed)
        if not proves_lost(table.game, state_of(table)) and at_least(6, 20, "plain").passes(table):
            return seed, tuple(str(move) for move in winning_line(game, seed))
