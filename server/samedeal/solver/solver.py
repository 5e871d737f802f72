"""Whether a table can be won by somebody who knows every card."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.rules.cards import UNKNOWN
from samedeal.rules.moves import Move
from samedeal.rules.table import Table
from samedeal.solver import relaxation
from samedeal.solver.appraisal import Appraisal, Weights
from samedeal.solver.branching import Branching
from samedeal.solver.position import Position, moves_to, position_of
from samedeal.solver.search import Search

Verdict: TypeAlias = Literal["winnable", "lost", "unknown"]

MAX_POSITIONS = 500_000

_WEIGHTS = Weights(
    column=1,
    card=1,
    face_down=1,
    covers=1,
    out_of_order=1,
    buries_lower=1,
    buries_own_suit=2,
    reserve=4,
    talon=2,
    draw=1,
)


class Solution(Struct, frozen=True):
    """`moves` win the game, and are empty unless it is winnable."""

    verdict: Verdict
    moves: tuple[Move, ...] = ()


def solve(
    table: Table, should_stop: Callable[[], bool], max_positions: int = MAX_POSITIONS
) -> Solution:
    """`lost` is a proof. The verdict is `unknown` once told to stop, or with too much to remember.

    `should_stop` is asked before each step of the search, many times a millisecond.
    """
    if any(UNKNOWN in pile for pile in table.piles.values()):
        raise ValueError("The solver must know every card.")
    rules = table.game.rules

    def has_hope(position: Position) -> bool:
        return not relaxation.is_hopeless(rules, position)

    cost = Appraisal(rules, _WEIGHTS).cost
    search = Search(position_of(table), Branching(rules, rules.stock_passes), cost, has_hope)
    for _, position in search.run(lambda: search.found > max_positions or should_stop()):
        if position.won:
            return Solution("winnable", tuple(moves_to(position, table)))
    return Solution("lost" if search.is_complete else "unknown")
