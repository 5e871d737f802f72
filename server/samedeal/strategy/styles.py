"""The tuned numbers. They follow from a game's rules, so a new game needs none of its own."""

from typing import Literal, TypeAlias

from samedeal.rules.games import Game
from samedeal.strategy.appraisal import Weights
from samedeal.strategy.planner import Style

Skill: TypeAlias = Literal["beginner", "plain", "strong"]

_FOR_DIGGING = Weights(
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
_FOR_SPACES = Weights(
    column=1, card=1, face_down=2, out_of_order=1, buries_lower=1, buries_own_suit=1
)
_FOR_OPEN = Weights(column=-1, card=1, out_of_order=1, buries_lower=1, buries_own_suit=1)


def planning_style(game: Game, skill: Skill) -> Style | None:
    """None where a player of this skill does not plan, but ranks the moves in front of it."""
    rules = game.rules
    spaces = rules.empty_pile == "single_card"
    weights = _FOR_SPACES if spaces else _FOR_DIGGING if game.dealt_face_down else _FOR_OPEN
    if skill == "strong":
        return Style(weights=weights, effort=400, patience=10_000, whim=0.01)
    if rules.runs_move and not spaces:
        return None
    effort, patience = (
        (20, 60) if rules.runs_move else (50, 300) if game.dealt_face_down else (100, 1500)
    )
    if skill == "beginner":
        return Style(weights=weights, effort=effort // 2, patience=patience // 2, whim=3)
    return Style(weights=weights, effort=effort, patience=patience, whim=1)
