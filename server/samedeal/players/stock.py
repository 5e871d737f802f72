"""When a player that has nothing else to do should draw."""

from samedeal.rules.games import STOCK, WASTE
from samedeal.rules.legality import can_draw
from samedeal.rules.table import Table


def is_worth_drawing(table: Table, draws_in_a_row: int) -> bool:
    """Not once it has been right round the stock with nothing to play."""
    return can_draw(table) and draws_in_a_row <= len(table.piles[STOCK]) + len(table.piles[WASTE])
