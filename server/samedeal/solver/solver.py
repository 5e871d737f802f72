"""Whether a table can be won by somebody who knows every card."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.rules.cards import UNKNOWN
from samedeal.rules.moves import Move
from samedeal.rules.table import Table
from samedeal.solver import relaxation
from samedeal.solver.branching import Branching
from samedeal.solver.ordering import cost_for
from samedeal.solver.search import Search
from samedeal.solver.state import moves_to, state_of

Verdict: TypeAlias = Literal["winnable", "lost", "unknown"]

MAX_STATES = 500_000
_MAX_EASIER_STATES = 5000


class Solution(Struct, frozen=True):
    """`moves` win the game, and are empty unless it is winnable."""

    verdict: Verdict
    moves: tuple[Move, ...] = ()


def solve(table: Table, should_stop: Callable[[], bool], max_states: int = MAX_STATES) -> Solution:
    """`lost` is a proof. The verdict is `unknown` once told to stop, or past `max_states`.

    `should_stop` is asked before each step of the search, many times a millisecond.
    """
    if any(UNKNOWN in pile for pile in table.piles.values()):
        raise ValueError("The solver must know every card.")
    if easier := relaxation.drawing_singly(table):
        limit = min(max_states, _MAX_EASIER_STATES)
        if _search(easier, should_stop, limit).verdict == "lost":
            return Solution("lost")
    return _search(table, should_stop, max_states)


def _search(table: Table, should_stop: Callable[[], bool], max_states: int) -> Solution:
    game = table.game
    cost, is_lost = cost_for(game), partial(relaxation.proves_lost, game)
    search = Search(state_of(table), Branching(game, game.stock_passes), cost, is_lost)
    for _, state in search.run(lambda: search.found > max_states or should_stop()):
        if state.won:
            return Solution("winnable", tuple(moves_to(state, table)))
    return Solution("lost" if search.is_complete else "unknown")
