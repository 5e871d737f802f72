"""A table in the form that a search wants: cheap to copy, and with no draws to make.

The waste and the stock are one row of cards, the talon. To play a talon card is to draw until it
shows, so a draw is never a step of its own. Ranks count from the base, so every foundation starts
with an Ace.
"""

from functools import cache
from typing import TypeAlias

from msgspec import Struct

from samedeal.rules.cards import FACE_DOWN, KING, SUITS, UNKNOWN, Card
from samedeal.rules.games import Game
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.piles import RESERVE, STOCK, WASTE
from samedeal.rules.playing import apply
from samedeal.rules.table import Table
from samedeal.solver.lookups import FACE_UP, RANK, SINGLE, SUIT, counted_from

# A place is the index of a column, or one of these. The talon's card `i` is at `IN_TALON - i`.
IN_HOME, IN_RESERVE, IN_CELL, IN_TALON = -1, -2, -3, -4

# The steps so far, last first: (the earlier steps, source, cards, target).
Path: TypeAlias = "tuple[Path, int, bytes, int] | None"


class State(Struct, gc=False):
    """`home` is the height of each foundation, and `cells` the cards in the cells, sorted.

    The first `drawn` cards of `talon` are the waste.
    """

    game: Game
    columns: list[bytes]
    home: bytes
    cells: bytes
    reserve: bytes
    talon: bytes
    drawn: int
    redeals: int
    path: Path

    @property
    def won(self) -> bool:
        return self.home.count(KING) == len(self.home)


def state_of(table: Table) -> State:
    """A stock whose cards are unknown is left out."""
    game, from_base = table.game, counted_from(table.base)
    piles = {name: pile.translate(from_base) for name, pile in table.piles.items()}
    waste, stock = piles.get(WASTE, b""), piles.get(STOCK, b"")
    return State(
        game=game,
        columns=[piles[name] for name in game.tableau],
        home=bytes([len(piles[name]) for name in game.foundations]),
        cells=bytes(sorted(card for name in game.cells for card in piles[name])),
        reserve=piles.get(RESERVE, b"").translate(FACE_UP),
        talon=waste if UNKNOWN in stock else waste + stock[::-1].translate(FACE_UP),
        drawn=len(waste),
        redeals=table.redeals,
        path=None,
    )


def step(state: State, source: int, cards: bytes, target: int) -> State:
    """The state after `cards` have moved, which must be legal."""
    game, columns, home, cells = state.game, state.columns.copy(), state.home, state.cells
    reserve, talon, drawn, redeals = state.reserve, state.talon, state.drawn, state.redeals
    card = cards[0]
    if source >= 0:
        left = columns[source][: -len(cards)]
        if not left:
            if game.tableau_spec.refills:
                left, reserve = reserve[-1:], reserve[:-1]
        elif left[-1] >= FACE_DOWN:
            left = left[:-1] + SINGLE[FACE_UP[left[-1]]]
        columns[source] = left
    elif source <= IN_TALON:
        index = IN_TALON - source
        redeals += index not in showing(drawn, len(talon), game.draws)
        talon, drawn = talon[:index] + talon[index + 1 :], index
    elif source == IN_CELL:
        cells = cells.replace(cards, b"", 1)
    elif source == IN_RESERVE:
        reserve = reserve[:-1]
    else:
        home = _with_height(home, card, RANK[card], RANK[card] - 1)
    if target >= 0:
        columns[target] += cards
    elif target == IN_HOME:
        home = _with_height(home, card, RANK[card] - 1, RANK[card])
    else:
        cells = bytes(sorted(cells + cards))
    path = state.path, source, cards, target
    return State(game, columns, home, cells, reserve, talon, drawn, redeals, path)


@cache
def showing(drawn: int, size: int, draws: int) -> tuple[int, ...]:
    """The index of each talon card that is on top of the waste now, or later in this pass."""
    return tuple(waste - 1 for waste in (*range(drawn, size, draws), size) if waste)


def moves_to(state: State, table: Table) -> list[Move]:
    """The moves, draws included, that lead to a state from the table where its path began."""
    steps, path = [], state.path
    while path:
        path, source, cards, target = path
        steps.append((source, cards, target))
    moves = []
    for source, cards, target in reversed(steps):
        while source <= IN_TALON and len(table.piles[WASTE]) - 1 != IN_TALON - source:
            moves.append(DRAW)
            table = apply(table, DRAW)
        card = cards[0]
        from_pile = _pile_name(table, source, card, holds_it=True)
        to_pile = _pile_name(table, target, card, holds_it=False)
        moves.append(Move(from_pile, to_pile, len(cards)))
        table = apply(table, moves[-1])
    return moves


def _pile_name(table: Table, place: int, card: Card, *, holds_it: bool) -> str:
    """Of several foundations or cells, it is the first that holds the card, or that takes it."""
    game, piles = table.game, table.piles
    if place == IN_HOME:
        height = RANK[card] if holds_it else RANK[card] - 1
        names = (pile.name for pile in game.foundations_of_suit[SUIT[card]])
        return next(name for name in names if len(piles[name]) == height)
    if place == IN_CELL:
        content, from_base = SINGLE[card] if holds_it else b"", counted_from(table.base)
        return next(name for name in game.cells if piles[name].translate(from_base) == content)
    if place == IN_RESERVE:
        return RESERVE
    return WASTE if place <= IN_TALON else game.tableau[place]


def _with_height(home: bytes, card: Card, old: int, new: int) -> bytes:
    """Change the first foundation of the card's suit that has the old height."""
    heights, index = bytearray(home), SUIT[card]
    while heights[index] != old:
        index += len(SUITS)
    heights[index] = new
    return bytes(heights)
