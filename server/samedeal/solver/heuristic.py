"""An estimate of how far a state is from a win. It orders a search, and proves nothing."""

from collections.abc import Callable
from itertools import pairwise

from msgspec import Struct

from samedeal.rules.cards import FACE_DOWN, KING, SUITS, UNKNOWN
from samedeal.rules.games import Game
from samedeal.solver.lookups import FACE_UP, RANK, SEPARATOR, SUIT, building, ready_cards
from samedeal.solver.memo import Memo
from samedeal.solver.state import State


class Weights(Struct, frozen=True, kw_only=True):
    """The cost of each thing that stands between a state and a win."""

    column: float = 0  # that is not empty
    card: float = 0  # in the tableau
    face_down: float = 0  # and still covered
    face_down_squared: float = 0  # within a column, so that the deepest is uncovered first
    covers: float = 0  # any card above a lower one, or above one that is face down
    out_of_order: float = 0  # a card that does not build on the one below it
    buries_lower: float = 0  # such a card, above any lower one
    buries_own_suit: float = 0  # any card above a lower one of its suit
    buries_low_rank: float = 0  # any card above a lower one, for each rank from that to the King
    buries_ready: float = 0  # any card above one that could go home now
    cell: float = 0  # each card there
    reserve: float = 0
    talon: float = 0
    draw: float = 0  # made so far, where passes are limited
    lagging_home: float = 0  # the square of the cards that a foundation lacks


class Heuristic:
    """`noise` adds to the cost of a column. It is called once for each, so costs are stable."""

    def __init__(self, game: Game, weights: Weights, noise: Callable[[], float] = float) -> None:
        self._weights = weights
        self._noise = noise
        self._kind, self._wants, _ = building(game.tableau_spec.takes, game.tableau_spec.wraps)
        self._columns = Memo(self._column_cost)
        self._homes = Memo(self._home_cost)
        self._ready = Memo(ready_cards)

    def cost(self, state: State) -> float:
        weights, talon = self._weights, len(state.talon)
        cost = (
            sum(map(self._columns.__getitem__, state.columns))
            + self._homes[state.home]
            + weights.cell * len(state.cells)
            + weights.reserve * len(state.reserve)
            + weights.talon * talon
            + weights.draw * (state.drawn + state.redeals * talon)
        )
        if weights.buries_ready:
            cost += weights.buries_ready * self._cards_above_ready(state)
        return cost

    def _cards_above_ready(self, state: State) -> int:
        """It searches all the columns as one row, which is several times as quick."""
        row, count = SEPARATOR.join(state.columns) + SEPARATOR, 0
        for card in self._ready[state.home]:
            if (index := row.find(card)) >= 0:
                count += row.find(SEPARATOR, index) - index - 1
        return count

    def _home_cost(self, home: bytes) -> float:
        return self._weights.lagging_home * sum((KING - height) ** 2 for height in home)

    def _column_cost(self, column: bytes) -> float:
        if not column:
            return 0
        weights = self._weights
        cost = weights.column + weights.card * len(column) + self._noise()
        face_down, lowest, lowest_of_suit = 0, KING, [KING] * len(SUITS)
        for below, card in pairwise(column):
            face_down += below >= FACE_DOWN
            face = FACE_UP[below]
            if RANK[face] < lowest_of_suit[SUIT[face]]:
                lowest_of_suit[SUIT[face]] = RANK[face]
                lowest = min(lowest, RANK[face])
            if card == UNKNOWN:
                cost += weights.out_of_order + weights.covers * (face_down > 0)
                continue
            face = FACE_UP[card]
            above_lower = RANK[face] > lowest
            cost += weights.covers * (above_lower or face_down > 0)
            cost += weights.buries_low_rank * above_lower * (KING - lowest)
            if self._kind[face] != self._wants[below]:
                cost += weights.out_of_order + weights.buries_lower * above_lower
            cost += weights.buries_own_suit * (RANK[face] > lowest_of_suit[SUIT[face]])
        return cost + face_down * (weights.face_down + weights.face_down_squared * face_down)
