"""How each skill plays each game. It goes by the spec, so a new game needs no entry here."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from samedeal.players.planner import Style
from samedeal.rules.games import Game
from samedeal.solver.heuristic import Weights

Skill: TypeAlias = Literal["beginner", "plain", "strong"]

# Where spaces are for Kings or for nobody, most is gained by turning cards.
_UNCOVERING = Weights(
    column=1.5,
    card=0.1,
    face_down=9,
    face_down_squared=0.5,
    out_of_order=1.1,
    buries_lower=1.7,
    buries_own_suit=1.4,
    reserve=4.3,
    talon=3.5,
    lagging_home=0.07,
)
# Where a space takes any card, it is soon wasted on uncovering, and order matters more.
_SORTING = Weights(
    column=0.5, card=2, covers=1, out_of_order=0.5, buries_lower=6, buries_own_suit=0.7
)
# With nothing to turn and no spaces, a column that is emptied is one parent fewer.
_UNBLOCKING = Weights(column=-2, card=1, covers=1, buries_own_suit=3)


def planning_style(game: Game, skill: Skill) -> Style | None:
    """None where a player of this skill does not plan, but ranks the moves in front of it.

    Ranking seldom wins where cards move singly or a space takes any card: there even a beginner
    looks a few moves ahead.
    """
    weights = _planning_weights(game)
    if skill == "strong":
        # With nothing left to learn, a quick plan gains nothing and may spoil the game.
        effort, max_effort = (250, 5000) if game.dealt_face_down else (10_000, 10_000)
        return Style(weights=weights, effort=effort, max_effort=max_effort, noise=0.01)
    runs_move = game.tableau_spec.gives == "run"
    if runs_move and game.tableau_spec.empty_takes != "single_card":
        return None
    max_effort = 40 if runs_move else 120 if game.dealt_face_down else 1000
    plain = Style(weights=weights, effort=max_effort // 4, max_effort=max_effort, noise=2)
    if skill == "beginner":
        return replace(plain, effort=max_effort // 8, max_effort=max_effort // 2, noise=4)
    return plain


def _planning_weights(game: Game) -> Weights:
    if game.tableau_spec.empty_takes == "single_card":
        return _SORTING
    return _UNCOVERING if game.dealt_face_down else _UNBLOCKING
