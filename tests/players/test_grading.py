from functools import cache
from typing import get_args

import pytest

from samedeal.players.grading import Grade, find_seed, has_grade, trials, winning_line
from samedeal.players.panel import Trial, lines
from samedeal.rules import GAMES
from tests.solver.tables import after, dealt


def seeds(game):
    return (f"{game}-{number}" for number in range(5000))


@cache
def graded(game, grade):
    return find_seed(game, grade, seeds(game))


def wins(member, table, tries):
    return sum(line is not None for line in lines(member, table, tries))


@pytest.mark.parametrize("game", GAMES)
def test_a_fair_deal_is_found_and_its_line_wins(game):
    seed = graded(game, "fair")
    assert after(dealt(game, seed), winning_line(game, seed)).won


def test_the_first_seed_with_the_grade_is_chosen_and_no_more_are_drawn():
    fair = graded("martha", "fair")
    candidates = iter(["example", fair, "unused"])
    assert find_seed("martha", "fair", candidates) == fair
    assert list(candidates) == ["unused"]


def test_a_lost_deal_has_no_grade_and_no_line():
    assert {find_seed("martha", grade, ["example"]) for grade in get_args(Grade)} == {None}
    assert winning_line("martha", "example") is None
