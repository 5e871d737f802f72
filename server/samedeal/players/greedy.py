"""A player that ranks the moves in front of it and looks no further.

It is for games in which runs move and a space takes a King or nothing. Every move that it
considers is progress of a kind that it never takes back, so it cannot loop.
"""

from collections.abc import Iterator
from random import Random

from samedeal.players.stock import is_worth_drawing
from samedeal.rules.cards import FACE_DOWN, KING
from samedeal.rules.games import FOUNDATIONS, RESERVE, WASTE
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.table import Table
from samedeal.solver.building import RANK, SUIT, building, is_safe

# What a move is worth. Chance adds up to `_WHIM`, so moves of nearly equal worth change places.
_TURNS_A_CARD = 60
_DIGS = 55
_FROM_RESERVE = 50
_MAKES_A_SPACE = 45
_FROM_WASTE = 40
_GOES_HOME = 30
_FREES_A_CARD_FOR_HOME = 0
_WHIM = 12

_OUTSIDE = {RESERVE: _FROM_RESERVE, WASTE: _FROM_WASTE}


class GreedyPlayer:
    """`oversight` is its chance of missing each move, and of forgetting that a space is useless."""

    def __init__(self, rng: Random, oversight: float = 0) -> None:
        self._random = rng.random
        self._oversight = oversight
        self._draws_in_a_row = 0

    def choose(self, visible: Table) -> Move | None:
        home = [len(visible.piles[name]) for name in FOUNDATIONS]
        move = _safe_move(visible, home) or self._best_move(visible, home)
        if move is not None:
            self._draws_in_a_row = 0
            return move
        if not is_worth_drawing(visible, self._draws_in_a_row):
            return None
        self._draws_in_a_row += 1
        return DRAW

    def _best_move(self, table: Table, home: list[int]) -> Move | None:
        best, best_worth = None, -1.0
        likes_spaces = table.game.rules.empty_pile == "king" or self._overlooks()
        for worth, move in _useful_moves(table, home, likes_spaces):
            felt = worth + _WHIM * self._random()
            if self._overlooks():
                if is_worth_drawing(table, self._draws_in_a_row):
                    continue
                felt = 0
            if felt > best_worth:
                best, best_worth = move, felt
        return best

    def _overlooks(self) -> bool:
        return self._oversight > 0 and self._random() < self._oversight


def _safe_move(table: Table, home: list[int]) -> Move | None:
    for name, pile in _ready_piles(table, home):
        if is_safe(table.game.rules, home, pile[-1]):
            return Move(name, FOUNDATIONS[SUIT[pile[-1]]])
    return None


def _ready_piles(table: Table, home: list[int]) -> list[tuple[str, bytes]]:
    """Those whose top card could go home."""
    return [
        (name, pile)
        for name, pile in table.piles.items()
        if pile and RANK[pile[-1]] == home[SUIT[pile[-1]]] + 1
    ]


def _useful_moves(table: Table, home: list[int], likes_spaces: bool) -> Iterator[tuple[int, Move]]:
    for name, pile in _ready_piles(table, home):
        turns_a_card = len(pile) > 1 and pile[-2] >= FACE_DOWN
        worth = _OUTSIDE.get(name) or (_DIGS if turns_a_card else _GOES_HOME)
        yield worth, Move(name, FOUNDATIONS[SUIT[pile[-1]]])

    rules, piles = table.game.rules, table.piles
    kind, wants, _ = building(rules)
    hosts: dict[int, list[str]] = {}
    space = None
    for name in table.game.tableau:
        if piles[name]:
            hosts.setdefault(wants[piles[name][-1]], []).append(name)
        elif rules.empty_pile == "king":
            space = space or name
    for source, count, worth in _worth_lifting(table, home, likes_spaces):
        card = piles[source][-count]
        for target in hosts.get(kind[card], ()):
            yield worth, Move(source, target, count)
        if space and RANK[card] == KING and worth != _MAKES_A_SPACE:
            yield worth, Move(source, space, count)


def _worth_lifting(
    table: Table, home: list[int], likes_spaces: bool
) -> Iterator[tuple[str, int, int]]:
    """Each pile and number of cards that it would be good to move onto another, and how good."""
    rules, piles = table.game.rules, table.piles
    kind, wants, _ = building(rules)
    for name in table.game.tableau:
        column = piles[name]
        for count in range(1, len(column)):
            below = column[-count - 1]
            if kind[column[-count]] != wants[below]:
                yield name, count, _TURNS_A_CARD if below >= FACE_DOWN else _DIGS
                break
            if RANK[below] == home[SUIT[below]] + 1:
                yield name, count, _FREES_A_CARD_FOR_HOME
        else:
            if column and likes_spaces:
                yield name, len(column), _MAKES_A_SPACE
    for name, worth in _OUTSIDE.items():
        if piles.get(name):
            yield name, 1, worth
