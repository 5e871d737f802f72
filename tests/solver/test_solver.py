from collections import Counter
from functools import reduce
from random import Random

import pytest

from samedeal.rules import GAMES, deal, parse_deck, play
from samedeal.solver.solver import Solution, solve
from tests.solver.exhaustive import can_be_won, small_position
from tests.solver.tables import after, dealt, endgame, never, steps
from tests.support.conformance import conformance


@pytest.mark.parametrize("game", GAMES)
def test_small_positions_get_the_verdict_of_exhaustive_search(game):
    """A win is checked by playing it, and a loss by trying everything."""
    checked = Counter()
    for number in range(100):
        table = small_position(GAMES[game], Random(number))
        solution = solve(table, never)
        if solution.verdict == "winnable":
            assert after(table, solution.moves).won
            checked["winnable"] += 1
        else:
            truth = can_be_won(table, limit=400)
            assert (solution.verdict, bool(truth)) == ("lost", False), table.open_board()
            checked["lost"] += truth is False
    assert min(checked["winnable"], checked["lost"]) >= 5


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_deal_is_won_by_its_line(game):
    tables = (dealt(game, f"whole-{number}") for number in range(1000))
    solved = ((table, solve(table, steps(300))) for table in tables)
    table, solution = next(pair for pair in solved if pair[1].verdict == "winnable")
    assert after(table, solution.moves).won


def test_a_deal_of_two_packs_is_won_by_its_line():
    table = dealt("double-minerva", "1")
    assert reduce(play, solve(table, never).moves, table).won


def test_it_never_contradicts_an_independent_solver():
    agreed = Counter()
    for known in conformance("verdicts.jsonl"):
        if known["verdict"]:
            table = deal(GAMES[known["game"]], parse_deck(known["deck"]))
            verdict = solve(table, steps(300)).verdict
            assert verdict in (known["verdict"], "unknown"), known["seed"]
            agreed[known["game"], verdict] += 1
    for game in ("martha", "munger"):
        assert min(agreed[game, "winnable"], agreed[game, "lost"]) >= 10


def test_a_king_above_its_own_suit_loses_martha_but_not_the_classic_game():
    assert solve(endgame("martha", t1="QS KS"), never) == Solution("lost")
    assert solve(endgame("martha-classic", t1="QS KS"), never).verdict == "winnable"


def test_a_take_back_is_found_where_nothing_else_wins():
    table = endgame("martha", t1="KS QS TS (9S) JS", t2="KC", t3="KH")
    solution = solve(table, never)
    assert after(table, solution.moves).won
    assert any(move.source[0] == "f" for move in solution.moves)


def test_a_won_table_needs_no_move():
    assert solve(endgame("munger"), never) == Solution("winnable", ())


def test_it_stops_when_told_and_when_its_memory_is_full():
    table = dealt("martha-classic", "example")
    assert solve(table, never).verdict == "winnable"
    assert solve(table, lambda: True) == Solution("unknown")
    assert solve(table, never, max_states=10) == Solution("unknown")


def test_it_refuses_to_guess_at_unknown_cards():
    with pytest.raises(ValueError, match="every card"):
        solve(dealt("munger", "example").visible(), never)
