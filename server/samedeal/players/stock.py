"""What a player knows of the stock, and when one that has nothing else to do should draw."""

from math import ceil

from msgspec.structs import replace

from samedeal.rules.legality import can_draw
from samedeal.rules.piles import STOCK, WASTE
from samedeal.rules.table import Table


def as_known(table: Table) -> Table:
    """The table as its racer knows it: the face-up cards, and after a redeal the stock too."""
    visible = table.visible()
    if not table.redeals:
        return visible
    return replace(visible, piles={**visible.piles, STOCK: table.piles[STOCK]})


def as_handed(table: Table) -> Table:
    """The table that a player gets. It recalls the stock only where draws pass over cards."""
    return as_known(table) if table.game.draws > 1 else table.visible()


def is_worth_drawing(table: Table, draws_in_a_row: int) -> bool:
    """False once the player has drawn through a whole pass and played no card."""
    if not can_draw(table):
        return False
    stock, draws = table.piles[STOCK], table.game.draws
    # A card that was played changes the groups of the next pass, so that one is seen to its end.
    if draws > 1 and stock:
        return True
    return draws_in_a_row <= ceil((len(stock) + len(table.piles[WASTE])) / draws)
