"""Deals that a test can win."""

from functools import cache
from itertools import count

from samedeal.players.grading import winning_line
from samedeal.players.panel import at_least
from samedeal.rules import GAMES
from samedeal.rules.dealing import deal_seed
from samedeal.solver.relaxation import proves_lost
from samedeal.solver.state import state_of


@cache
def winnable(game):
    """A seed, and moves that win its deal. They are found without the panel, which is slow."""
    seeds = (f"{game}-{number}" for number in count())
    seed = next(seed for seed in seeds if plain_player_often_wins(deal_seed(GAMES[game], seed)))
    return seed, tuple(str(move) for move in winning_line(game, seed))


def plain_player_often_wins(table):
    return not proves_lost(table.game, state_of(table)) and at_least(6, 20, "plain").passes(table)
