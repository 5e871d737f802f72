"""A table in the form that a search wants: cheap to copy, and with no draws to make.

The waste and the stock are one row of cards, the talon. To play a talon card is to draw until it
shows, so a draw is never a step of its own.
"""

from typing import TypeAlias

from msgspec import Struct

from samedeal.rules.cards import FACE_DOWN, KING, UNKNOWN, turn_up
from samedeal.rules.games import FOUNDATIONS, RESERVE, STOCK, WASTE
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.playing import apply
from samedeal.rules.table import Table
from samedeal.solver.building import SUIT

# A place is the index of a column, or one of these.
IN_HOME, IN_RESERVE, IN_TALON = -1, -2, -3

# The steps so far, last first: (the earlier steps, source, cards, target).
Trail: TypeAlias = "tuple[Trail, int, bytes, int] | None"

_ALL_HOME = bytes([KING]) * len(FOUNDATIONS)
_FACE_UP = bytes(map(turn_up, range(256)))


class Position(Struct, gc=False):
    """`home` is the height of each foundation. The first `drawn` cards of `talon` are the waste."""

    columns: list[bytes]
    home: bytes
    reserve: bytes
    talon: bytes
    drawn: int
    redeals: int
    trail: Trail

    @property
    def won(self) -> bool:
        return self.home == _ALL_HOME


def position_of(table: Table) -> Position:
    """A stock whose cards are unknown is left out."""
    piles = table.piles
    waste, stock = piles.get(WASTE, b""), piles.get(STOCK, b"")
    return Position(
        columns=[piles[name] for name in table.game.tableau],
        home=bytes(len(piles[name]) for name in FOUNDATIONS),
        reserve=piles.get(RESERVE, b"").translate(_FACE_UP),
        talon=waste if UNKNOWN in stock else waste + stock[::-1].translate(_FACE_UP),
        drawn=len(waste),
        redeals=table.redeals,
        trail=None,
    )


def step(position: Position, source: int, cards: bytes, target: int) -> Position:
    """The position after `cards` have moved, which must be legal."""
    columns, home, reserve = position.columns.copy(), position.home, position.reserve
    talon, drawn, redeals = position.talon, position.drawn, position.redeals
    if source >= 0:
        left = columns[source][: -len(cards)]
        if left and left[-1] >= FACE_DOWN:
            left = left[:-1] + left[-1:].translate(_FACE_UP)
        columns[source] = left
    elif source == IN_TALON:
        index = talon.index(cards)
        redeals += index < drawn - 1
        talon, drawn = talon[:index] + talon[index + 1 :], index
    elif source == IN_RESERVE:
        reserve = reserve[:-1]
    else:
        home = _with_height_changed(home, cards, -1)
    if target >= 0:
        columns[target] += cards
    else:
        home = _with_height_changed(home, cards, 1)
    trail = position.trail, source, cards, target
    return Position(columns, home, reserve, talon, drawn, redeals, trail)


def moves_to(position: Position, table: Table) -> list[Move]:
    """The moves, draws included, that lead to a position from the table where its trail began."""
    steps, trail = [], position.trail
    while trail:
        trail, source, cards, target = trail
        steps.append((source, cards, target))
    moves = []
    for source, cards, target in reversed(steps):
        while source == IN_TALON and not table.piles[WASTE].endswith(cards):
            moves.append(DRAW)
            table = apply(table, DRAW)
        names = (*table.game.tableau, WASTE, RESERVE, FOUNDATIONS[SUIT[cards[0]]])
        moves.append(Move(names[source], names[target], len(cards)))
        table = apply(table, moves[-1])
    return moves


def _with_height_changed(home: bytes, card: bytes, change: int) -> bytes:
    heights = bytearray(home)
    heights[SUIT[card[0]]] += change
    return bytes(heights)
