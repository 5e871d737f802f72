"""How each skill plays each game. It goes by the rules, so a new game needs no entry here."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from samedeal.players.planner import Style
from samedeal.rules.games import Game
from samedeal.solver.appraisal import Weights

Skill: TypeAlias = Literal["beginner", "plain", "strong"]

# Where spaces are for Kings or for nobody, most is gained by turning cards.
_DIGGING = Weights(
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
# Where a space takes any card, it is soon wasted on digging, and order matters more.
_SORTING = Weights(
    column=0.5, card=2, covers=1, out_of_order=0.5, buries_lower=6, buries_own_suit=0.7
)
# With nothing to turn and no spaces, a column that is emptied is one host fewer.
_UNBLOCKING = Weights(column=-2, card=1, covers=1, buries_own_suit=3)


def planning_style(game: Game, skill: Skill) -> Style | None:
    """None where a player of this skill does not plan, but ranks the moves in front of it.

    Ranking is hopeless where cards move singly or a space takes any card: there even a beginner
    looks a few moves ahead.
    """
    rules, weights = game.rules, _planning_weights(game)
    if skill == "strong":
        # With nothing left to learn, a quick plan gains nothing and may spoil the game.
        effort, patience = (250, 5000) if game.dealt_face_down else (10_000, 10_000)
        return Style(weights=weights, effort=effort, patience=patience, whim=0.01)
    if rules.runs_move and rules.empty_pile != "single_card":
        return None
    patience = 40 if rules.runs_move else 120 if game.dealt_face_down else 1000
    plain = Style(weights=weights, effort=patience // 4, patience=patience, whim=2)
    if skill == "beginner":
        return replace(plain, effort=patience // 8, patience=patience // 2, whim=4)
    return plain


def _planning_weights(game: Game) -> Weights:
    if game.rules.empty_pile == "single_card":
        return _SORTING
    return _DIGGING if game.dealt_face_down else _UNBLOCKING
