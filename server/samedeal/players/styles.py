"""How each skill plays each game. It goes by the spec, so a new game needs no entry here."""

from random import Random
from typing import Literal, TypeAlias

from msgspec.structs import asdict, replace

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
# Where the reserve fills spaces, the game is nearly won once it has run out.
_REFILLING = Weights(
    column=0.7, card=0.5, covers=4, buries_own_suit=1, reserve=20, talon=1, lagging_home=0.03
)
# A short plan that leaves the cells and piles full is a dead end, so room matters most.
_PARKING = Weights(
    column=5, card=1.2, covers=1.1, out_of_order=0.5, buries_lower=1.7, buries_own_suit=0.6, cell=7
)
# With nothing to turn and no spaces, a column that is emptied is one parent fewer.
_UNBLOCKING = Weights(column=-2, card=1, covers=1, buries_own_suit=3)

# The weights that a random style draws, in order. Any change here changes which deals are fair.
_VARIED = (
    *("column", "card", "face_down", "face_down_squared", "covers", "out_of_order"),
    *("buries_lower", "buries_own_suit", "reserve", "talon", "draw", "lagging_home"),
)


def planning_style(game: Game, skill: Skill) -> Style | None:
    """None where a player of this skill does not plan, but ranks the moves in front of it.

    Ranking seldom wins where cards move singly or can be parked: there even a beginner
    looks a few moves ahead.
    """
    if skill == "strong":
        return _strong_style(game)
    runs_move = game.tableau_spec.gives != "top"
    if runs_move and game.tableau_spec.empty_takes != "single_card" and not game.cells:
        return None
    max_effort = (40 if runs_move else 120) if _hides_cards(game) else 1000
    weights = _planning_weights(game)
    plain = Style(weights=weights, effort=max_effort // 4, max_effort=max_effort, noise=2)
    if skill == "beginner":
        return replace(plain, effort=max_effort // 8, max_effort=max_effort // 2, noise=4)
    return plain


def random_style(game: Game, rng: Random) -> Style:
    """One of many reasonable styles, with its own values and its own distance to look ahead."""
    weights = asdict(_planning_weights(game))
    for name in _VARIED:
        weights[name] *= 2 ** rng.uniform(-1, 1)
    weights["column"] += rng.uniform(-2, 1)
    haste_for_home = rng.uniform(0, 2)
    for place in ("card", "cell", "reserve", "talon"):
        weights[place] += haste_for_home
    weights["reserve"] += rng.uniform(0, 10)
    weights["talon"] += rng.uniform(2, 10)
    if plain := planning_style(game, "plain"):
        effort, max_effort = plain.effort * rng.randint(1, 3), plain.max_effort * 5
    else:
        # A draw cannot be taken back, so it is careless to make one after a mere glance.
        effort, max_effort = rng.choice((15, 25) if game.has_stock else (2, 10, 25)), 200
    return Style(weights=Weights(**weights), effort=effort, max_effort=max_effort, noise=1)


def _strong_style(game: Game) -> Style:
    weights = _planning_weights(game)
    # With nothing left to learn, a quick plan gains nothing and may spoil the game.
    to_the_end = 50_000 if game.cells else 10_000
    effort, max_effort = (250, 5000) if _hides_cards(game) else (to_the_end, to_the_end)
    if recalls := game.draws > 1:
        # A card in the talon is no great burden to one who knows how to get at it.
        weights = replace(weights, talon=1.5, draw=0.05)
    return Style(weights=weights, effort=effort, max_effort=max_effort, noise=0.01, recalls=recalls)


def _hides_cards(game: Game) -> bool:
    return game.dealt_face_down > 0 or game.has_stock


def _planning_weights(game: Game) -> Weights:
    if game.cells:
        return _PARKING
    if game.tableau_spec.refills:
        return _REFILLING
    if game.tableau_spec.empty_takes == "single_card":
        return _SORTING
    return _UNCOVERING if game.dealt_face_down else _UNBLOCKING
