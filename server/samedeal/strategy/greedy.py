"""A player that ranks the moves in front of it and looks no further.

Every move that it considers is progress of a kind that it never takes back, so it cannot loop.
"""

from collections.abc import Iterator
from random import Random

from samedeal.rules.cards import FACE_DOWN, KING
from samedeal.rules.games import FOUNDATIONS, RESERVE, WASTE
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.table import Table
from samedeal.strategy.building import RANK, SUIT, building, is_safe
from samedeal.strategy.stock import is_worth_drawing

# What a move is worth. Chance adds up to `_WHIM`, so moves of nearly equal worth change places.
_TURNS_A_CARD = 60
_DIGS = 55
_FROM_RESERVE = 50
_MAKES_A_SPACE = 45
_FROM_WASTE = 40
_GOES_HOME = 30
_SPENDS_A_SPACE = 15
_FREES_A_CARD_FOR_HOME = 0
_WHIM = 12

_OUTSIDE = {RESERVE: _FROM_RESERVE, WASTE: _FROM_WASTE}


class GreedyPlayer:
    """`oversight` is its chance of failing to notice each move."""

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
        for worth, move in _useful_moves(table, home):
            felt = worth + _WHIM * self._random()
            if self._oversight and self._random() < self._oversight:
                if is_worth_drawing(table, self._draws_in_a_row):
                    continue
                felt = 0
            if felt > best_worth:
                best, best_worth = move, felt
        return best


def _safe_move(table: Table, home: list[int]) -> Move | None:
    rules = table.game.rules
    for name, pile in table.piles.items():
        if pile and RANK[card := pile[-1]] == home[SUIT[card]] + 1 and is_safe(rules, home, card):
            return Move(name, FOUNDATIONS[SUIT[card]])
    return None


def _useful_moves(table: Table, home: list[int]) -> Iterator[tuple[int, Move]]:
    rules, piles = table.game.rules, table.piles
    kind, wants, _ = building(rules)
    places: dict[int, list[str]] = {}
    space = None
    for name in table.game.tableau:
        if piles[name]:
            places.setdefault(wants[piles[name][-1]], []).append(name)
        else:
            space = space or name

    for source, count, worth in _worth_lifting(table, home):
        pile = piles[source]
        card = pile[-count]
        if worth == _GOES_HOME:
            yield _worth_at_home(source, pile), Move(source, FOUNDATIONS[SUIT[card]])
            continue
        for target in places.get(kind[card], ()):
            yield worth, Move(source, target, count)
        if space is None or worth in (_FREES_A_CARD_FOR_HOME, _MAKES_A_SPACE):
            continue
        if rules.empty_pile == "king" and RANK[card] == KING:
            yield worth, Move(source, space, count)
        elif rules.empty_pile == "single_card" and count == 1:
            yield _SPENDS_A_SPACE + worth - _DIGS, Move(source, space)


def _worth_at_home(source: str, pile: bytes) -> int:
    if source in _OUTSIDE:
        return _OUTSIDE[source]
    return _DIGS if len(pile) > 1 and pile[-2] >= FACE_DOWN else _GOES_HOME


def _worth_lifting(table: Table, home: list[int]) -> Iterator[tuple[str, int, int]]:
    """Each pile and number of cards that it would be good to move, and how good."""
    rules = table.game.rules
    kind, wants, _ = building(rules)
    for name, pile in table.piles.items():
        if not pile or name[0] in "fs":
            continue
        card, count = pile[-1], 1
        if RANK[card] == home[SUIT[card]] + 1:
            yield name, 1, _GOES_HOME
        if name in _OUTSIDE:
            yield name, 1, _OUTSIDE[name]
            continue
        while count < len(pile):
            below = pile[-count - 1]
            if kind[card] != wants[below]:
                yield name, count, _TURNS_A_CARD if below >= FACE_DOWN else _DIGS
                break
            if RANK[below] == home[SUIT[below]] + 1:
                yield name, count, _FREES_A_CARD_FOR_HOME
            if not rules.runs_move:
                break
            card, count = below, count + 1
        else:
            if rules.empty_pile != "nothing":
                yield name, count, _MAKES_A_SPACE
