from samedeal.solver.branching import Branching
from samedeal.solver.search import Search
from samedeal.solver.state import state_of
from tests.solver.tables import dealt, endgame, never, steps


def test_a_position_is_searched_again_when_it_is_reached_with_a_pass_to_spare():
    """The two Jacks go on the Queens in one pass, or in the other order in two."""
    table = endgame(
        "minerva",
        s="(JH) (KH) (JD)",
        t1="(KC) (9C) (9S) (TC) (TS) (KD) QC",
        t2="(KS) (JC) (JS) (TD) (TH) (QD) (QH) QS",
    )
    branching = Branching(table.game, passes=2)
    latest_first = Search(state_of(table), branching, lambda at: -branching.draws_spent(at))
    redeals_when_found = {}
    for _, position in latest_first.run(never):
        redeals_when_found.setdefault(branching.key(position), []).append(position.redeals)
    assert [1, 0] in redeals_when_found.values()
    assert [0, 1] not in redeals_when_found.values()


def test_a_search_that_was_stopped_is_not_complete():
    table = dealt("martha", "example")
    branching = Branching(table.game, passes=0)
    stopped, whole = (Search(state_of(table), branching, lambda _: 0) for _ in range(2))
    assert len(list(stopped.run(steps(0)))) == 1 < len(list(whole.run(never)))
    assert (stopped.is_complete, whole.is_complete) == (False, True)
