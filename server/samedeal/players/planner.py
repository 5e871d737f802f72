"""A player that searches the cards in view for the best state, and heads for it.

It plays only the moves that are needed to see a new card, and then plans again. Each plan turns up
a card, plays one from the waste or lowers the state's cost, so it cannot loop.
"""

from collections import deque
from math import inf
from random import Random

from msgspec import Struct

from samedeal.players.stock import is_worth_drawing
from samedeal.rules.cards import UNKNOWN
from samedeal.rules.games import Game
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.piles import RESERVE, STOCK, WASTE
from samedeal.rules.playing import apply, revealed
from samedeal.rules.table import Table
from samedeal.solver.branching import Branching
from samedeal.solver.heuristic import Heuristic, Weights
from samedeal.solver.search import Search
from samedeal.solver.state import State, moves_to, state_of

_TURNED_UP = bytes([UNKNOWN])
_ROUNDING = 1e-6


class Style(Struct, frozen=True, kw_only=True):
    """It visits `effort` states for a plan, and up to `max_effort` before it gives up.

    `noise` is the most by which chance raises the cost of a column. One that `recalls` the stock
    plans its draws too.
    """

    weights: Weights
    effort: int
    max_effort: int
    noise: float
    recalls: bool = False


class Planner:
    def __init__(self, game: Game, style: Style, rng: Random) -> None:
        self._style = style
        self._with_waste = Branching(game, passes=1)
        self._with_stock = Branching(game, game.stock_passes) if style.recalls else None
        self._cost = Heuristic(game, style.weights, lambda: style.noise * rng.random()).cost
        self._plan: deque[Move] = deque()
        self._expected: Table | None = None
        self._draws_in_a_row = 0

    def choose(self, known: Table) -> Move | None:
        if self._with_stock and UNKNOWN not in known.piles[STOCK]:
            # The search has every draw in it, so there is nothing to hope for from one.
            table, branching, may_draw = known, self._with_stock, False
        else:
            table, branching = known.visible(), self._with_waste
            may_draw = is_worth_drawing(table, self._draws_in_a_row)
        # Only what shows is compared, so a plan holds even if the stock is not handed over again.
        if not (self._plan and self._expected and self._expected.visible() == known.visible()):
            self._plan, self._expected = deque(self._make_plan(table, branching, may_draw)), table
        if not self._plan:
            self._draws_in_a_row += 1
            return DRAW if may_draw else None
        move = self._plan.popleft()
        self._expected = apply(self._expected, move)
        self._draws_in_a_row = 0
        return move

    def _make_plan(self, table: Table, branching: Branching, may_draw: bool) -> list[Move]:
        start = state_of(table)
        safe = branching.after_safe_moves(start)
        if safe is not start:
            return moves_to(safe, table)
        goal = self._best_state(start, branching, may_draw)
        moves = moves_to(goal, table)
        if goal.won:
            return moves
        # Whatever neither turns a card nor plays from the waste can wait until after the draw.
        return _moves_to_new_card(table, moves) or ([] if may_draw else moves)

    def _best_state(self, start: State, branching: Branching, may_draw: bool) -> State:
        style = self._style
        search = Search(start, branching, self._cost)
        best, best_cost = start, self._cost(start)
        last_resort, last_resort_cost = start, inf

        def should_stop() -> bool:
            stuck = best is start and not may_draw
            return search.visited >= (style.max_effort if stuck else style.effort)

        for cost, state in search.run(should_stop):
            if state.won:
                return state
            if cost < best_cost - _ROUNDING:
                best, best_cost = state, cost
            elif best is start and cost < last_resort_cost and _turns_a_card(state):
                last_resort, last_resort_cost = state, cost
        return last_resort if best is start and not may_draw else best


def _turns_a_card(state: State) -> bool:
    return any(pile.endswith(_TURNED_UP) for pile in (*state.columns, state.reserve))


def _moves_to_new_card(table: Table, moves: list[Move]) -> list[Move]:
    """The fewest of the moves that turn a card or, failing that, play from the waste."""
    last_to_touch: dict[str, set[int]] = {}
    turning: list[set[int]] = []
    from_waste: list[set[int]] = []
    for index, move in enumerate(moves):
        touched = _piles_touched(table, move)
        needed = {index}.union(*(last_to_touch.get(pile, ()) for pile in touched))
        last_to_touch |= dict.fromkeys(touched, needed)
        if UNKNOWN in revealed(table, move):
            turning.append(needed)
        elif move.source == WASTE:
            from_waste.append(needed)
        table = apply(table, move)
    fewest = min(turning or from_waste or [set()], key=len)
    return [moves[index] for index in sorted(fewest)]


def _piles_touched(table: Table, move: Move) -> list[str]:
    """What becomes of a pile that refills depends on the reserve, even on an empty one."""
    empties = move.count == len(table.piles[move.source])
    asks_reserve = empties and table.game.pile[move.source].spec.refills
    return [move.source, move.target, *[RESERVE] * asks_reserve]
