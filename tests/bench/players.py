"""How often each player wins plain shuffles, without undo and without seeing a face-down card.

A deal that the relaxation proves lost is counted as lost without being played, to save time.
Arguments, all optional: a game, a skill, and the number of deals.
"""

import sys
import time
from random import Random
from typing import get_args

from samedeal.players.players import Skill, make_player, play_out
from samedeal.rules import GAMES
from samedeal.rules.dealing import deal_seed
from samedeal.solver.odds import wilson_interval
from samedeal.solver.relaxation import proves_lost
from samedeal.solver.state import state_of

DEALS = {"martha": 20_000, "munger": 8000, "martha-classic": 2000}
OTHER_DEALS = 100


class Timed:
    longest = 0

    def __init__(self, player):
        self._player = player

    def choose(self, visible):
        started = time.process_time()
        move = self._player.choose(visible)
        self.longest = max(self.longest, time.process_time() - started)
        return move


def measure(game, skill, deals):
    wins, longest, started = 0, 0, time.process_time()
    for number in range(deals):
        table = deal_seed(GAMES[game], f"players-{number}")
        if not proves_lost(table.game, state_of(table)):
            player = Timed(make_player(skill, Random(number)))
            wins += play_out(player, table)[0].won
            longest = max(longest, player.longest)
    low, high = wilson_interval(wins, deals)
    print(
        f"{game:18} {skill:8} {wins / deals:7.2%} ({low:.1%} to {high:.1%}) of {deals:,}: "
        f"{time.process_time() - started:.0f} CPU s, longest move {longest * 1000:.0f} ms",
        flush=True,
    )


def main(game=None, skill=None, deals=None):
    for each_game in [game] if game else GAMES:
        for each_skill in [skill] if skill else get_args(Skill):
            measure(each_game, each_skill, int(deals or DEALS.get(each_game, OTHER_DEALS)))


if __name__ == "__main__":
    main(*sys.argv[1:])
