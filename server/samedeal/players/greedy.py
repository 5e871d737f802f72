"""A player that ranks the moves in front of it and looks no further.

It is for games in which runs move and a space is no place to park a card. Every move that it
considers is progress of a kind that it never takes back, so it cannot loop.
"""

from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from samedeal.players.stock import is_worth_drawing
from samedeal.rules.cards import FACE_DOWN, KING
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.piles import WASTE
from samedeal.rules.playing import refills
from samedeal.rules.specs import Role
from samedeal.rules.table import Table
from samedeal.solver.lookups import RANK, building, counted_from, is_safe, ready_cards

# What a move is worth. Chance adds up to `noise`, so moves of nearly equal worth change places.
_TURNS_A_CARD = 60
_UNCOVERS_A_CARD = 55
_FROM_RESERVE = 50
_MAKES_A_SPACE = 45
_FROM_WASTE = 40
_GOES_HOME = 30
_FREES_A_CARD_FOR_HOME = 0
_NOISE = 12

_OUTSIDE: dict[Role, int] = {"reserve": _FROM_RESERVE, "waste": _FROM_WASTE}


class GreedyPlayer:
    """`oversight` is its chance of missing each move, and of forgetting that a space is useless."""

    def __init__(self, rng: Random, oversight: float = 0, noise: float = _NOISE) -> None:
        self._random = rng.random
        self._noise = noise
        self._oversight = oversight
        self._draws_in_a_row = 0

    def choose(self, known: Table) -> Move | None:
        table = _with_aces_as_base(known)
        home = bytes([len(table.piles[name]) for name in table.game.foundations])
        going_home = _moves_home(table, home)
        move = _safe_move(table, home, going_home) or self._best_move(table, home, going_home)
        if move is not None:
            self._draws_in_a_row = 0
            return move
        if not is_worth_drawing(table, self._draws_in_a_row):
            return None
        self._draws_in_a_row += 1
        return DRAW

    def _best_move(self, table: Table, home: bytes, going_home: list[Move]) -> Move | None:
        best, best_worth = None, -1.0
        likes_spaces = table.game.tableau_spec.empty_takes != "nothing" or self._overlooks()
        for worth, move in _useful_moves(table, home, going_home, likes_spaces):
            noisy_worth = worth + self._noise * self._random()
            if self._overlooks():
                if is_worth_drawing(table, self._draws_in_a_row):
                    continue
                noisy_worth = 0
            if noisy_worth > best_worth:
                best, best_worth = move, noisy_worth
        return best

    def _overlooks(self) -> bool:
        return self._oversight > 0 and self._random() < self._oversight


def _with_aces_as_base(table: Table) -> Table:
    """The same moves are legal on it, and a card's rank says when it goes home."""
    if not table.game.has_base:
        return table
    shift = counted_from(table.base)
    return replace(table, piles={name: pile.translate(shift) for name, pile in table.piles.items()})


def _moves_home(table: Table, home: bytes) -> list[Move]:
    ready, foundations = ready_cards(home), table.game.foundations
    return [
        Move(name, foundations[ready[pile[-1]]])
        for name, pile in table.piles.items()
        if pile and pile[-1] in ready and name not in foundations
    ]


def _safe_move(table: Table, home: bytes, going_home: list[Move]) -> Move | None:
    """Where ranks wrap, a base card may very rarely be missed in the tableau. It goes anyway."""
    for move in going_home:
        if is_safe(table.game.tableau_spec.takes, home, table.piles[move.source][-1]):
            return move
    return None


def _useful_moves(
    table: Table, home: bytes, going_home: list[Move], likes_spaces: bool
) -> Iterator[tuple[int, Move]]:
    game, piles, spec = table.game, table.piles, table.game.tableau_spec
    for move in going_home:
        pile, role = piles[move.source], game.pile[move.source].role
        turns_a_card = pile[-2] >= FACE_DOWN if len(pile) > 1 else refills(table, move)
        yield _OUTSIDE.get(role) or (_UNCOVERS_A_CARD if turns_a_card else _GOES_HOME), move

    kind, wants, _ = building(spec.takes, spec.wraps)
    parents: dict[int, list[str]] = {}
    space = None
    for name in game.tableau:
        if piles[name]:
            parents.setdefault(wants[piles[name][-1]], []).append(name)
        elif spec.empty_takes in ("king", "any"):
            space = space or name
    for source, count, worth in _worth_lifting(table, home, likes_spaces):
        card = piles[source][-count]
        for target in parents.get(kind[card], ()):
            # Where ranks wrap, a pile of 26 cards would fit on its own top.
            if target != source:
                yield worth, Move(source, target, count)
        fills = RANK[card] == KING if spec.empty_takes == "king" else source == WASTE
        if space and fills and worth != _MAKES_A_SPACE:
            yield worth, Move(source, space, count)


def _worth_lifting(table: Table, home: bytes, likes_spaces: bool) -> Iterator[tuple[str, int, int]]:
    """Each pile and number of cards that it would be good to move onto another, and how good."""
    game, piles, ready = table.game, table.piles, ready_cards(home)
    spec = game.tableau_spec
    kind, wants, _ = building(spec.takes, spec.wraps)
    for name in game.tableau:
        column = piles[name]
        for count in range(1, len(column)):
            below = column[-count - 1]
            if kind[column[-count]] != wants[below]:
                yield name, count, _TURNS_A_CARD if below >= FACE_DOWN else _UNCOVERS_A_CARD
                break
            if below in ready and (count == 1 or spec.gives == "run"):
                yield name, count, _FREES_A_CARD_FOR_HOME
        else:
            if column and likes_spaces:
                yield name, len(column), _MAKES_A_SPACE
    for name in (*game.reserves, WASTE):
        if piles.get(name):
            yield name, 1, _OUTSIDE[game.pile[name].role]
