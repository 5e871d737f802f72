from functools import cache
from random import Random
from typing import get_args

import pytest

from samedeal.players.grading import Grade, find_seed, has_grade, winning_line
from samedeal.players.panel import lines
from samedeal.players.players import make_player, play_out
from samedeal.rules import GAMES
from tests.solver.tables import after, dealt, endgame

GRADES = get_args(Grade)


@cache
def graded(game, grade):
    return find_seed(game, grade, (f"{game}-{number}" for number in range(5000)))


@pytest.mark.parametrize("game", GAMES)
def test_a_fair_deal_is_found_and_its_line_wins(game):
    seed = graded(game, "fair")
    assert after(dealt(game, seed), winning_line(game, seed)).won


def test_a_table_that_needs_a_lucky_guess_has_no_grade():
    """The two look alike, but on the first the Queen of hearts must be kept for the right Jack."""
    piles = {"t1": "(TC) JC", "t3": "KS", "t4": "QS", "t5": "QC", "t6": "KH", "t7": "QH"}
    guess = endgame("martha", **piles, t2="(JH) (TS) (KC) JS")
    no_guess = endgame("martha", **piles, t2="(JH) (KC) (TS) JS")
    assert any(lines("plain", guess, 6))
    assert [grade for grade in GRADES if has_grade(guess, grade)] == []
    assert [grade for grade in GRADES if has_grade(no_guess, grade)] == ["fair", "easy"]


def test_easy_and_hard_differ_for_the_beginner_and_not_for_the_careful():
    def wins(skill, grade):
        table = dealt("munger", graded("munger", grade))
        players = (make_player(skill, Random(f"not the panel's {n}")) for n in range(10))
        return sum(play_out(player, table)[0].won for player in players)

    assert wins("beginner", "hard") < wins("beginner", "easy")
    assert min(wins("plain", "hard"), wins("plain", "easy")) >= 9


def test_the_first_seed_with_the_grade_is_chosen_and_no_more_are_drawn():
    fair = graded("martha", "fair")
    candidates = iter(["example", fair, "unused"])
    assert find_seed("martha", "fair", candidates) == fair
    assert list(candidates) == ["unused"]


def test_a_lost_deal_has_no_grade_and_no_line():
    assert {find_seed("martha", grade, ["example"]) for grade in GRADES} == {None}
    assert winning_line("martha", "example") is None
