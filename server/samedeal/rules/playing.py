"""What a move does to a table."""

from collections.abc import Sequence

from samedeal.rules.cards import FACE_DOWN, Card, is_face_down, turn_up
from samedeal.rules.errors import IllegalMove
from samedeal.rules.legality import foundation_for, resolve
from samedeal.rules.moves import DRAW, Move, parse_move
from samedeal.rules.piles import RESERVE, STOCK, WASTE
from samedeal.rules.table import Table


def play(table: Table, move: Move | str) -> Table:
    """The table after a move. Raises `NotationError` or `IllegalMove`."""
    return apply(table, resolve(table, parse_move(move) if isinstance(move, str) else move))


def apply(table: Table, move: Move, shown: Sequence[Card] = ()) -> Table:
    """The table after a move that is known to be legal and complete.

    On a table with unknown cards, `shown` names the cards that the move turns up.
    """
    source, target, count = move.source, move.target, move.count
    if source == STOCK:
        return _draw(table, shown)
    game, piles = table.game, dict(table.piles)
    cards, role = piles[source], game.pile[source].role
    left, turned = cards[:-count], table.turned
    if left and left[-1] >= FACE_DOWN:
        left = _with_top_up(left, shown)
        turned += role == "tableau"
    elif not left and refills(table, move):
        left, piles[RESERVE] = piles[RESERVE][-1:], _with_top_up(piles[RESERVE][:-1], shown)
    piles[source], piles[target] = left, piles[target] + cards[-count:]
    home = table.home + (game.pile[target].role == "foundation") - (role == "foundation")
    return Table(game, piles, table.redeals, home, turned)


def reverse(table: Table, move: Move, turned_up: int, refilled: bool = False) -> Table:
    """The table before `move`, its last, given what `revealed` and `refills` said of it then."""
    source, target = move.source, move.target
    if source == STOCK:
        return _undraw(table, turned_up)
    game, piles = table.game, dict(table.piles)
    left, landed = piles[source], piles[target]
    if refilled:
        reserve = _with_top_down(piles[RESERVE]) if turned_up else piles[RESERVE]
        left, piles[RESERVE] = b"", reserve + left
    elif turned_up:
        left = _with_top_down(left)
    piles[source], piles[target] = left + landed[-move.count :], landed[: -move.count]
    home = table.home - (target in game.foundations) + (source in game.foundations)
    turned = table.turned - (bool(turned_up) and not refilled and source in game.tableau)
    return Table(game, piles, table.redeals, home, turned)


def revealed(table: Table, move: Move) -> list[Card]:
    """The cards that a legal, complete move turns face up, in the order in which it does."""
    pile = table.piles[move.source]
    if move.source == STOCK:
        return [turn_up(card) for card in pile[: -table.game.draws - 1 : -1]]
    uncovered = table.piles[RESERVE][:-1] if refills(table, move) else pile[: -move.count]
    return [turn_up(uncovered[-1])] if uncovered and is_face_down(uncovered[-1]) else []


def refills(table: Table, move: Move) -> bool:
    """Whether a legal, complete move leaves a space that the reserve fills at once."""
    return (
        table.game.pile[move.source].spec.refills
        and move.count == len(table.piles[move.source])
        and bool(table.piles[RESERVE])
    )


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


def _with_top_up(cards: bytes, shown: Sequence[Card]) -> bytes:
    return cards and cards[:-1] + bytes(shown or [turn_up(cards[-1])])


def _with_top_down(cards: bytes) -> bytes:
    return cards[:-1] + bytes([cards[-1] | FACE_DOWN])


def _turned_down(cards: bytes) -> bytes:
    """The cards turned over as one packet."""
    return bytes(card | FACE_DOWN for card in reversed(cards))


def _draw(table: Table, shown: Sequence[Card]) -> Table:
    stock, waste, redeals = table.piles[STOCK], table.piles[WASTE], table.redeals
    if stock:
        stock, waste = stock[: -table.game.draws], waste + bytes(shown or revealed(table, DRAW))
    else:
        stock, waste = _turned_down(waste), b""
        redeals += 1
    piles = dict(table.piles)
    piles[STOCK], piles[WASTE] = stock, waste
    return Table(table.game, piles, redeals, table.home, table.turned)


def _undraw(table: Table, drawn: int) -> Table:
    stock, waste, redeals = table.piles[STOCK], table.piles[WASTE], table.redeals
    if drawn:
        stock, waste = stock + _turned_down(waste[-drawn:]), waste[:-drawn]
    else:
        stock, waste = b"", bytes(map(turn_up, reversed(stock)))
        redeals -= 1
    piles = {**table.piles, STOCK: stock, WASTE: waste}
    return Table(table.game, piles, redeals, table.home, table.turned)
