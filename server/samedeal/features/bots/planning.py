"""Plans a bot's next moves, in plain functions that a worker process can run."""

from random import Random

from msgspec.structs import replace

from samedeal.players.players import Skill, make_player
from samedeal.rules.cards import UNKNOWN
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.piles import STOCK
from samedeal.rules.playing import apply, revealed
from samedeal.rules.table import Table


def plan(skill: Skill, known: Table, seed: int) -> list[Move]:
    """The player's moves until it turns up a card that it has never seen, wins or gives up.

    Each plan ends with progress that cannot be undone, so a series of plans never loops.
    """
    player, moves = make_player(skill, Random(seed)), []
    while not known.won and (move := player.choose(known.visible())):
        moves.append(move)
        if UNKNOWN in revealed(known, move):
            return moves
        known = apply(known, move)
    # It gave up. The draws of its last search through the stock would only waste time.
    while moves and moves[-1] == DRAW:
        moves.pop()
    return moves


def as_known(table: Table) -> Table:
    """The table as its racer knows it: the face-up cards, and after a redeal the stock too."""
    visible = table.visible()
    if not table.redeals:
        return visible
    return replace(visible, piles={**visible.piles, STOCK: table.piles[STOCK]})
