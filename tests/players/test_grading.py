import pytest

from samedeal.players.grading import TRIES, find_seed, has_grade, tries, winning_line
from samedeal.rules import GAMES
from tests.solver.tables import after, dealt


def seeds(game):
    return (f"{game}-{number}" for number in range(2000))


@pytest.mark.parametrize("game", GAMES)
def test_a_fair_deal_is_found_and_its_line_wins(game):
    seed = find_seed(game, "fair", seeds(game))
    assert after(dealt(game, seed), winning_line(game, seed)).won


def test_grades_are_shares_of_the_tries_however_early_the_trying_stops():
    met = set()
    for number in range(30):
        table = dealt("munger", f"munger-{number}")
        share = sum(line is not None for line in tries(table)) / TRIES
        expected = {"fair": share >= 0.3, "easy": share >= 0.8, "hard": 0.05 <= share < 0.3}
        assert {grade: has_grade(table, grade) for grade in expected} == expected
        met |= {grade for grade in expected if expected[grade]}
    assert met == {"fair", "easy", "hard"}


def test_the_first_seed_with_the_grade_is_chosen_and_no_more_are_drawn():
    easy = find_seed("martha", "easy", seeds("martha"))
    candidates = iter(["example", easy, "unused"])
    assert find_seed("martha", "easy", candidates) == easy
    assert list(candidates) == ["unused"]


def test_a_lost_deal_has_no_grade_and_no_line():
    assert [find_seed("martha", grade, ["example"]) for grade in ("fair", "easy", "hard")] == [
        None
    ] * 3
    assert winning_line("martha", "example") is None
