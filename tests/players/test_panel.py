from itertools import combinations_with_replacement
from typing import get_args

import pytest

from samedeal.players import panel
from samedeal.players.panel import Member, Trial, lines
from tests.solver.tables import after, dealt
from tests.support.deals import winnable


@pytest.mark.parametrize("member", get_args(Member))
def test_a_member_wins_by_legal_moves_and_plays_the_same_way_each_time(member):
    table = dealt("athena", winnable("athena")[0])
    tries = list(lines(member, table, 2))
    assert tries == list(lines(member, table, 2))
    assert any(tries)
    assert all(after(table, line).won for line in tries if line)


def test_a_trial_counts_the_wins_however_early_it_stops():
    table = dealt("munger", winnable("munger")[0])
    wins = sum(line is not None for line in lines("beginner", table, 5))
    assert 0 < wins < 5
    for fewest, most in combinations_with_replacement(range(6), 2):
        assert Trial("beginner", 5, fewest, most).passes(table) == (fewest <= wins <= most)


def test_a_trial_that_allows_no_loss_ends_with_the_first(monkeypatch):
    results = iter([["a win"], None, "not played"])
    monkeypatch.setattr(panel, "lines", lambda *_: results)
    assert not panel.at_least(3, 3, "plain").passes(dealt("munger", "example"))
    assert list(results) == ["not played"]
