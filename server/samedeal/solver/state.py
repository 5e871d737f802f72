"""A table in the form that a search wants: cheap to copy, and with no draws to make.

The waste and the stock are one row of cards, the talon. To play a talon card is to draw until it
shows, so a draw is never a step of its own.
"""

from typing import TypeAlias

from msgspec import Struct

from samedeal.rules.cards import FACE_DOWN, KING, SUITS, UNKNOWN, Card
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.piles import STOCK, WASTE
from samedeal.rules.playing import apply
from samedeal.rules.table import Table
from samedeal.solver.lookups import FACE_UP, RANK, SINGLE, SUIT

# A place is the index of a column, or one of these.
IN_HOME, IN_RESERVE, IN_TALON = -1, -2, -3

# The steps so far, last first: (the earlier steps, source, cards, target).
Path: TypeAlias = "tuple[Path, int, bytes, int] | None"


class State(Struct, gc=False):
    """`home` is the height of each foundation. The first `drawn` cards of `talon` are the waste."""

    columns: list[bytes]
    home: bytes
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
    game, piles = table.game, table.piles
    waste, stock = piles.get(WASTE, b""), piles.get(STOCK, b"")
    return State(
        columns=[piles[name] for name in game.tableau],
        home=bytes([len(piles[name]) for name in game.foundations]),
        reserve=piles[game.reserves[0]].translate(FACE_UP) if game.reserves else b"",
        talon=waste if UNKNOWN in stock else waste + stock[::-1].translate(FACE_UP),
        drawn=len(waste),
        redeals=table.redeals,
        path=None,
    )


def step(state: State, source: int, cards: bytes, target: int) -> State:
    """The state after `cards` have moved, which must be legal."""
    columns, home, reserve = state.columns.copy(), state.home, state.reserve
    talon, drawn, redeals = state.talon, state.drawn, state.redeals
    card = cards[0]
    if source >= 0:
        left = columns[source][: -len(cards)]
        if left and left[-1] >= FACE_DOWN:
            left = left[:-1] + SINGLE[FACE_UP[left[-1]]]
        columns[source] = left
    elif source == IN_TALON:
        # A card below the waste's top one shows again only in the next pass.
        index = talon.find(cards, drawn - 1 if drawn else 0)
        if index < 0:
            index, redeals = talon.index(cards), redeals + 1
        talon, drawn = talon[:index] + talon[index + 1 :], index
    elif source == IN_RESERVE:
        reserve = reserve[:-1]
    else:
        home = _with_height(home, card, RANK[card], RANK[card] - 1)
    if target >= 0:
        columns[target] += cards
    else:
        home = _with_height(home, card, RANK[card] - 1, RANK[card])
    path = state.path, source, cards, target
    return State(columns, home, reserve, talon, drawn, redeals, path)


def moves_to(state: State, table: Table) -> list[Move]:
    """The moves, draws included, that lead to a state from the table where its path began."""
    steps, path = [], state.path
    while path:
        path, source, cards, target = path
        steps.append((source, cards, target))
    moves = []
    for source, cards, target in reversed(steps):
        while source == IN_TALON and not table.piles[WASTE].endswith(cards):
            moves.append(DRAW)
            table = apply(table, DRAW)
        card = cards[0]
        from_pile = _pile_name(table, source, card, RANK[card])
        to_pile = _pile_name(table, target, card, RANK[card] - 1)
        moves.append(Move(from_pile, to_pile, len(cards)))
        table = apply(table, moves[-1])
    return moves


def _pile_name(table: Table, place: int, card: Card, height: int) -> str:
    """At home, it is the foundation of the card's suit that is `height` cards high."""
    game = table.game
    if place == IN_HOME:
        for pile in game.foundations_of_suit[SUIT[card]]:
            if len(table.piles[pile.name]) == height:
                return pile.name
    if place == IN_RESERVE:
        return game.reserves[0]
    return WASTE if place == IN_TALON else game.tableau[place]


def _with_height(home: bytes, card: Card, old: int, new: int) -> bytes:
    """Change the first foundation of the card's suit that has the old height."""
    heights, index = bytearray(home), SUIT[card]
    while heights[index] != old:
        index += len(SUITS)
    heights[index] = new
    return bytes(heights)
