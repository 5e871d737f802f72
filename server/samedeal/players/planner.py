"""A player that searches the cards in view for the best position, and heads for it.

It commits to as little as it can before it learns more, and plans afresh when it has. Each plan
turns a card, plays one from the waste or lowers the position's cost, so it cannot loop.
"""

from collections import deque
from math import inf
from random import Random

from msgspec import Struct

from samedeal.players.stock import is_worth_drawing
from samedeal.rules.cards import UNKNOWN
from samedeal.rules.games import WASTE, Rules
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.playing import apply
from samedeal.rules.table import Table
from samedeal.solver.appraisal import Appraisal, Weights
from samedeal.solver.branching import Branching
from samedeal.solver.position import Position, moves_to, position_of
from samedeal.solver.search import Search

_TURNED_UP = bytes([UNKNOWN])
_ROUNDING = 1e-6


class Style(Struct, frozen=True, kw_only=True):
    """It weighs `effort` positions for a plan, and up to `patience` before it gives up.

    `whim` is the most by which chance raises the cost of a column.
    """

    weights: Weights
    effort: int
    patience: int
    whim: float


class Planner:
    def __init__(self, rules: Rules, style: Style, rng: Random) -> None:
        self._style = style
        # A stock cannot be seen into, so to the search the waste is all there is.
        self._branching = Branching(rules, passes=1)
        self._cost = Appraisal(rules, style.weights, lambda: style.whim * rng.random()).cost
        self._plan: deque[Move] = deque()
        self._expected: Table | None = None
        self._draws_in_a_row = 0

    def choose(self, visible: Table) -> Move | None:
        may_draw = is_worth_drawing(visible, self._draws_in_a_row)
        if not self._plan or visible != self._expected:
            self._plan = deque(self._make_plan(visible, may_draw))
        if not self._plan:
            self._draws_in_a_row += 1
            return DRAW if may_draw else None
        move = self._plan.popleft()
        self._expected = apply(visible, move)
        self._draws_in_a_row = 0
        return move

    def _make_plan(self, table: Table, may_draw: bool) -> list[Move]:
        start = position_of(table)
        settled = self._branching.settled(start)
        if settled is not start:
            return moves_to(settled, table)
        goal = self._best_position(start, may_draw)
        moves = moves_to(goal, table)
        if goal.won:
            return moves
        # Whatever neither turns a card nor plays from the waste can wait until after the draw.
        return _first_commitment(table, moves) or ([] if may_draw else moves)

    def _best_position(self, start: Position, may_draw: bool) -> Position:
        style = self._style
        search = Search(start, self._branching, self._cost)
        best, best_cost = start, self._cost(start)
        last_resort, last_resort_cost = start, inf

        def has_thought_enough() -> bool:
            stuck = best is start and not may_draw
            return search.weighed >= (style.patience if stuck else style.effort)

        for cost, position in search.run(has_thought_enough):
            if position.won:
                return position
            if cost < best_cost - _ROUNDING:
                best, best_cost = position, cost
            elif best is start and cost < last_resort_cost and _turns_a_card(position):
                last_resort, last_resort_cost = position, cost
        return last_resort if best is start and not may_draw else best


def _turns_a_card(position: Position) -> bool:
    return any(pile.endswith(_TURNED_UP) for pile in (*position.columns, position.reserve))


def _first_commitment(table: Table, moves: list[Move]) -> list[Move]:
    """The fewest of the moves that turn a card or, failing that, play from the waste."""
    last_to_touch: dict[str, set[int]] = {}
    turning: list[set[int]] = []
    from_waste: list[set[int]] = []
    for index, move in enumerate(moves):
        needed = {index}.union(
            *(last_to_touch.get(pile, ()) for pile in (move.source, move.target))
        )
        last_to_touch[move.source] = last_to_touch[move.target] = needed
        table = apply(table, move)
        if table.piles[move.source].endswith(_TURNED_UP):
            turning.append(needed)
        elif move.source == WASTE:
            from_waste.append(needed)
    fewest = min(turning or from_waste or [set()], key=len)
    return [moves[index] for index in sorted(fewest)]
