"""The order in which the solver tries the states of each kind of game. It goes by the spec.

The numbers were found by trial. They decide how soon a verdict comes, and never which.
"""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from samedeal.rules.games import Game
from samedeal.solver.heuristic import Heuristic, Weights
from samedeal.solver.novelty import Novelty
from samedeal.solver.state import State


class _Ordering(Struct, frozen=True):
    weights: Weights
    same_layout: float = 0
    same_home: float = 0


_USUAL = _Ordering(
    Weights(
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
)
_DRAWING_SEVERAL = _Ordering(
    replace(_USUAL.weights, face_down=3, talon=1.5, draw=0),
    same_layout=0.8,
    same_home=2,
)
_REFILLING = _Ordering(
    Weights(card=1.9, covers=1.3, reserve=6.6, talon=2.6, lagging_home=0.02),
    same_layout=0.13,
    same_home=1.8,
)
_OPEN_WITH_CELLS = _Ordering(
    Weights(
        column=2.6,
        card=1.9,
        out_of_order=4,
        buries_own_suit=1.5,
        buries_low_rank=0.15,
        buries_ready=1.35,
        cell=8.4,
        lagging_home=0.025,
    ),
    same_layout=1.2,
    same_home=3,
)
_OPEN_WITH_SPACES = _Ordering(
    Weights(column=2.3, card=3, buries_own_suit=1.2, buries_low_rank=0.11, buries_ready=1.2),
    same_layout=1.2,
    same_home=0.35,
)
_OPEN_WITHOUT_SPACES = _Ordering(
    Weights(
        column=-0.7,
        card=1.2,
        covers=0.9,
        out_of_order=0.3,
        buries_lower=-3.5,
        buries_low_rank=0.52,
        buries_ready=0.5,
    ),
    same_layout=0.38,
    same_home=0.5,
)


def cost_for(game: Game) -> Callable[[State], float]:
    """A cost function for one search."""
    ordering = _ordering(game)
    distance = Heuristic(game, ordering.weights).cost
    if not (ordering.same_layout or ordering.same_home):
        return distance
    likeness = Novelty(game, ordering.same_layout, ordering.same_home).cost
    return lambda state: distance(state) + likeness(state)


def _ordering(game: Game) -> _Ordering:
    tableau = game.tableau_spec
    if tableau.refills:
        return _REFILLING
    if game.draws > 1:
        return _DRAWING_SEVERAL
    if game.dealt_face_down:
        return _USUAL
    if game.cells:
        return _OPEN_WITH_CELLS
    return _OPEN_WITHOUT_SPACES if tableau.empty_takes == "nothing" else _OPEN_WITH_SPACES
