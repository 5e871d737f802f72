from random import Random

import pytest

from samedeal.rules import GAMES
from samedeal.solver import relaxation
from samedeal.solver.solver import solve
from samedeal.solver.state import state_of
from tests.solver.exhaustive import can_be_won, small_position
from tests.solver.tables import dealt, endgame, never


def proves_lost(table):
    return relaxation.proves_lost(table.game, state_of(table))


def test_it_is_for_games_whose_empty_piles_stay_empty():
    games = [game.id for game in GAMES.values() if relaxation.applies(game)]
    assert games == ["martha", "bakers-dozen"]


@pytest.mark.parametrize("game", ["martha", "bakers-dozen"])
def test_no_hopeless_position_can_be_won(game):
    tables = (small_position(GAMES[game], Random(number)) for number in range(100, 600))
    truths = [can_be_won(table, limit=100) for table in tables if proves_lost(table)]
    assert True not in truths
    assert truths.count(False) >= 5


def test_a_card_is_stuck_when_all_that_could_take_it_lie_below_it():
    assert proves_lost(endgame("martha", t1="KH (KD) KS (JS) QS"))
    assert not proves_lost(endgame("martha", t1="KH KS (JS) QS", t2="KD"))


def test_what_draws_of_one_cannot_win_is_lost_with_draws_of_three():
    tables = (small_position(GAMES["klondike-3"], Random(number)) for number in range(100, 250))
    truths = [
        can_be_won(table, limit=200)
        for table in tables
        if solve(relaxation.drawing_singly(table), never).verdict == "lost"
    ]
    assert True not in truths
    assert truths.count(False) >= 5


def test_most_martha_shuffles_are_hopeless():
    assert 160 < sum(proves_lost(dealt("martha", str(seed))) for seed in range(200)) < 195
