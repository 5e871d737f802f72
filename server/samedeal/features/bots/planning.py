"""Plans a bot's next moves, in plain functions that a worker process can run."""

from random import Random

from samedeal.players.players import Skill, make_player
from samedeal.players.stock import as_handed
from samedeal.rules.cards import UNKNOWN
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.playing import apply, revealed
from samedeal.rules.table import Table


def plan(skill: Skill, known: Table, seed: int) -> list[Move]:
    """The player's moves until it turns up a card that it has never seen, wins or gives up.

    Each plan ends with progress that cannot be undone, so a series of plans never loops.
    """
    player, moves = make_player(skill, Random(seed)), []
    while not known.won and (move := player.choose(as_handed(known))):
        moves.append(move)
        if UNKNOWN in revealed(known, move):
            return moves
        known = apply(known, move)
    # It gave up. The draws of its last search through the stock would only waste time.
    while moves and moves[-1] == DRAW:
        moves.pop()
    return moves
