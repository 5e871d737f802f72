"""When a player that has nothing else to do should draw."""

from samedeal.rules.legality import can_draw
from samedeal.rules.piles import STOCK, WASTE
from samedeal.rules.table import Table


def is_worth_drawing(table: Table, draws_in_a_row: int) -> bool:
    """False once the player has drawn every card and played none."""
    return can_draw(table) and draws_in_a_row <= len(table.piles[STOCK]) + len(table.piles[WASTE])
