from collections import Counter
from itertools import accumulate
from random import Random

import pytest

from samedeal.rules import GAMES, legal_moves, play
from samedeal.solver import review as reviewing
from samedeal.solver.review import Review, review
from samedeal.solver.solver import Solution, solve
from tests.solver.exhaustive import can_be_won, small_position
from tests.solver.tables import after, dealt, never
from tests.support.deals import winnable


def run(table, moves):
    return list(accumulate(moves, play, initial=table))


def random_run(table, rng):
    tables, history = [table], [table]
    for _ in range(20):
        if len(history) > 1 and rng.random() < 0.3:
            history.pop()
        elif moves := legal_moves(history[-1]):
            history.append(play(history[-1], rng.choice(moves)))
        tables.append(history[-1])
    return tables


@pytest.fixture(scope="module")
def idle_run():
    """Drawing through Munger's stock without playing a card, and the truth about it."""
    tables = run(dealt("munger", winnable("munger")[0]), ["draw"] * 17)
    return tables, review(tables, never)


def test_it_agrees_with_solving_every_table_of_runs_with_undos():
    outcomes = Counter()
    for number in range(150):
        rng = Random(number)
        tables = random_run(small_position(GAMES["stewart" if number % 5 else "munger"], rng), rng)
        winnable_at = [solve(table, never).verdict == "winnable" for table in tables]
        found = review(tables, never)
        outcomes[found.outcome] += 1
        if not any(winnable_at):
            assert found == Review("lost_from_deal", lost_after=0)
            continue
        last = max(command for command, can_win in enumerate(winnable_at) if can_win)
        outcomes["rescued by an undo"] += not all(winnable_at[:last])
        assert found.winnable_after == last
        assert found.lost_after == (None if winnable_at[-1] else last + 1)
        assert (found.outcome == "thrown_away") == (not winnable_at[-1])
        assert after(tables[last], found.line).won
    for outcome in ("lost_from_deal", "thrown_away", "still_winnable", "rescued by an undo"):
        assert outcomes[outcome] > 0


@pytest.mark.parametrize("game", ["double-minerva", "canfield", "klondike-3", "freecell"])
def test_the_fatal_command_is_the_one_that_exhaustive_search_finds(game):
    confirmed = 0
    for number in range(500):
        rng = Random(number)
        tables = random_run(small_position(GAMES[game], rng), rng)
        found = review(tables, never)
        assert found.outcome != "unknown"
        if found.outcome == "thrown_away":
            assert after(tables[found.winnable_after], found.line).won
            truth = can_be_won(tables[found.lost_after], limit=400)
            assert not truth
            confirmed += truth is False
        if confirmed == 2:
            break
    assert confirmed == 2


def test_the_fatal_draw_of_a_real_deal(idle_run):
    tables, found = idle_run
    assert (found.outcome, found.lost_after) == ("thrown_away", found.winnable_after + 1)
    assert after(tables[found.winnable_after], found.line).won
    assert solve(tables[found.lost_after], never).verdict == "lost"


def test_a_win_needs_no_search():
    seed, moves = winnable("martha")
    assert review(run(dealt("martha", seed), moves), lambda: True) == Review("won", len(moves))


def test_a_racer_who_never_moved():
    assert review([dealt("martha", winnable("martha")[0])], never).outcome == "still_winnable"
    assert review([dealt("martha", "example")], never).outcome == "lost_from_deal"


def test_without_a_budget_it_claims_nothing(idle_run):
    assert review(idle_run[0], lambda: True) == Review("unknown")


def test_where_the_solver_cannot_tell_it_gives_the_bounds(idle_run, monkeypatch):
    tables, truth = idle_run
    too_hard = tables[truth.lost_after]
    monkeypatch.setattr(
        reviewing,
        "solve",
        lambda table, stop: Solution("unknown") if table == too_hard else solve(table, stop),
    )
    found = review(tables, never)
    assert found == Review("unknown", truth.winnable_after, truth.lost_after + 1, truth.line)
