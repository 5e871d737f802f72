"""The careful player's thoughts, as plain functions that a worker process can run."""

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

    A plan ends in progress that cannot be undone, so one plan after another never makes a circle.
    """
    player, moves = make_player(skill, Random(seed)), []
    while not known.won and (move := player.choose(known.visible())):
        moves.append(move)
        if UNKNOWN in revealed(known, move):
            return moves
        known = apply(known, move)
    # It gave up after a last look through the stock, which nobody needs to sit through.
    while moves and moves[-1] == DRAW:
        moves.pop()
    return moves


def as_known(table: Table) -> Table:
    """The table as its racer knows it, who has seen the whole stock once it has been redealt."""
    visible = table.visible()
    if not table.redeals:
        return visible
    return replace(visible, piles={**visible.piles, STOCK: table.piles[STOCK]})
