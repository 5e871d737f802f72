"""A graded deal is one that a panel of careful players wins, so it needs no lucky guess.

How the careless beginner fares then tells `easy` from `hard`.
"""

from collections.abc import Iterable
from functools import cache
from typing import Literal, TypeAlias

from samedeal.players.panel import Trial, at_least, at_most, lines
from samedeal.players.styles import planning_style
from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import Game, find_game
from samedeal.rules.moves import Move
from samedeal.rules.table import Table
from samedeal.solver import relaxation
from samedeal.solver.state import state_of

Grade: TypeAlias = Literal["fair", "easy", "hard"]

# Raised whenever a grade changes its meaning, so that seeds which were graded earlier are dropped.
VERSION = 2

_TRIES_FOR_A_LINE = 20


def most_telling(game_id: str) -> Grade:
    """The grade on which the stronger player most often comes first. See docs/deals.md."""
    return "hard" if game_id in ("martha", "munger") else "fair"


def find_seed(game_id: str, grade: Grade, seeds: Iterable[str]) -> str | None:
    """The first of the seeds whose deal has the grade."""
    game = find_game(game_id)
    return next((seed for seed in seeds if has_grade(deal_seed(game, seed), grade)), None)


def winning_line(game_id: str, seed: str) -> list[Move] | None:
    """The plain player's first won try. Every deal that has a grade has one."""
    table = deal_seed(find_game(game_id), seed)
    return next(filter(None, lines("plain", table, _TRIES_FOR_A_LINE)), None)


def has_grade(table: Table, grade: Grade) -> bool:
    if relaxation.proves_lost(table.game, state_of(table)):
        return False
    return all(trial.passes(table) for trial in trials(table.game, grade))


@cache
def trials(game: Game, grade: Grade) -> list[Trial]:
    """What a deal must pass, in the order that rejects most deals for the least work."""
    if planning_style(game, "plain"):
        # Here every try is a search, and even a careful one often fails. So less is asked.
        planners = [at_least(5, 6, "varied"), at_least(1, 1, "strong")]
        if game.cells:
            return _trials_with_cells(grade) + planners
        return _trials_of_glancing_players(game, grade) + planners
    if game.packs > 1:
        # A try takes several times as long, so fewer are made.
        planners = [at_least(4, 4, "varied"), at_least(1, 1, "strong")]
        return _trials_of_long_games(grade) + planners
    planners = [at_least(12, 12, "varied"), at_least(2, 2, "strong")]
    return _trials_of_ranking_players(game, grade) + planners


def _trials_of_ranking_players(game: Game, grade: Grade) -> list[Trial]:
    fair = [at_least(6, 6, "plain"), at_least(8, 8, "unordered")]
    if grade == "fair":
        return fair
    if grade == "easy":
        # In Canfield the beginner wins so seldom that asking more would take too long.
        return [*fair, at_least(8 if game.tableau_spec.refills else 10, 12, "beginner")]
    if game.stock_passes or game.draws > 1:
        return [*fair, at_most(4, 15, "beginner")]
    # An overlooked move is not gone for good here, so the beginner wins nearly every fair deal.
    if game.has_stock:
        return [at_least(2, 2, "plain"), at_most(4, 15, "beginner")]
    return [at_least(2, 2, "plain"), at_least(2, 2, "unordered"), at_most(6, 15, "beginner")]


def _trials_of_long_games(grade: Grade) -> list[Trial]:
    if grade == "hard":
        return [at_least(2, 2, "plain"), at_most(3, 10, "beginner")]
    fair = [at_least(3, 3, "plain"), at_least(2, 2, "unordered")]
    return fair if grade == "fair" else [*fair, at_least(8, 10, "beginner")]


def _trials_with_cells(grade: Grade) -> list[Trial]:
    """A win comes quickly here, so there is time for more tries."""
    if grade == "hard":
        return [at_least(1, 2, "plain"), at_most(2, 10, "beginner")]
    fair = [at_least(4, 4, "plain")]
    return fair if grade == "fair" else [*fair, at_least(10, 12, "beginner")]


def _trials_of_glancing_players(game: Game, grade: Grade) -> list[Trial]:
    fair = [at_least(2, 2, "plain")]
    if grade == "fair":
        return fair
    if grade == "easy":
        return [*fair, at_least(4, 5, "beginner")]
    if game.dealt_face_down:
        return [*fair, at_most(1, 5, "beginner")]
    # Nothing is hidden, so a lost try was short-sighted, and not unlucky.
    return [at_least(1, 2, "plain"), at_most(1, 5, "beginner")]
