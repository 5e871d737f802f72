"""What a move does to a table."""

from collections.abc import Sequence

from samedeal.rules.cards import FACE_DOWN, Card, is_face_down, turn_up
from samedeal.rules.errors import IllegalMove
from samedeal.rules.legality import foundation_for, resolve
from samedeal.rules.moves import Move, parse_move
from samedeal.rules.piles import STOCK, WASTE
from samedeal.rules.table import Table


def play(table: Table, move: Move | str) -> Table:
    """The table after a move. Raises `NotationError` or `IllegalMove`."""
    return apply(table, resolve(table, parse_move(move) if isinstance(move, str) else move))


def apply(table: Table, move: Move, shown: Sequence[Card] = ()) -> Table:
    """The table after a move that is known to be legal and complete.

    On a table with unknown cards, `shown` names the card that the move turns up.
    """
    source, target, count = move.source, move.target, move.count
    if source == STOCK:
        return _draw(table, shown)
    game, piles = table.game, dict(table.piles)
    cards, role = piles[source], game.pile[source].role
    left, turned = cards[:-count], table.turned
    if left and left[-1] >= FACE_DOWN:
        left = left[:-1] + bytes(shown or [turn_up(left[-1])])
        turned += role == "tableau"
    piles[source], piles[target] = left, piles[target] + cards[-count:]
    home = table.home + (game.pile[target].role == "foundation") - (role == "foundation")
    return Table(game, piles, table.redeals, home, turned)


def reverse(table: Table, move: Move, turned_up: bool) -> Table:
    """The table before `move`, which was its last and may have `turned_up` the card below."""
    source, target = move.source, move.target
    if source == STOCK:
        return _undraw(table)
    game, piles = table.game, dict(table.piles)
    left, landed = piles[source], piles[target]
    if turned_up:
        left = left[:-1] + bytes([left[-1] | FACE_DOWN])
    piles[source], piles[target] = left + landed[-move.count :], landed[: -move.count]
    home = table.home - (target in game.foundations) + (source in game.foundations)
    turned = table.turned - (turned_up and source in game.tableau)
    return Table(game, piles, table.redeals, home, turned)


def revealed(table: Table, move: Move) -> list[Card]:
    """The cards that a legal, complete move turns face up."""
    pile = table.piles[move.source]
    uncovered = pile if move.source == STOCK else pile[: -move.count]
    return [turn_up(uncovered[-1])] if uncovered and is_face_down(uncovered[-1]) else []


def finish(table: Table) -> Table:
    """The won table, where foundation moves alone get there. Raises `IllegalMove` otherwise."""
    if table.piles.get(STOCK):
        raise IllegalMove("You can finish once the stock is empty.")
    if any(is_face_down(card) for pile in table.piles.values() for card in pile):
        raise IllegalMove("You can finish once no card is face down.")
    while not table.won:
        move = _move_home(table)
        if move is None:
            raise IllegalMove("Some cards still block the way home, so play on.")
        table = apply(table, move)
    return table


def can_finish(table: Table) -> bool:
    try:
        finish(table)
    except IllegalMove:
        return False
    return True


def _move_home(table: Table) -> Move | None:
    """A legal move to a foundation, on a table where every card is face up."""
    for name, cards in table.piles.items():
        if not cards or name in table.game.foundations:
            continue
        if foundation := foundation_for(table, cards[-1]):
            return Move(name, foundation)
    return None


def _draw(table: Table, shown: Sequence[Card]) -> Table:
    stock, waste, redeals = table.piles[STOCK], table.piles[WASTE], table.redeals
    if stock:
        stock, waste = stock[:-1], waste + bytes(shown or [turn_up(stock[-1])])
    else:
        stock, waste = bytes(card | FACE_DOWN for card in reversed(waste)), b""
        redeals += 1
    piles = dict(table.piles)
    piles[STOCK], piles[WASTE] = stock, waste
    return Table(table.game, piles, redeals, table.home, table.turned)


def _undraw(table: Table) -> Table:
    stock, waste, redeals = table.piles[STOCK], table.piles[WASTE], table.redeals
    if waste:
        stock, waste = stock + bytes([waste[-1] | FACE_DOWN]), waste[:-1]
    else:
        stock, waste = b"", bytes(map(turn_up, reversed(stock)))
        redeals -= 1
    piles = {**table.piles, STOCK: stock, WASTE: waste}
    return Table(table.game, piles, redeals, table.home, table.turned)
