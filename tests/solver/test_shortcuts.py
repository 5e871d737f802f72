"""Positions where a shortcut that holds in one game would lose another."""

import pytest

from samedeal.rules import GAMES, Table
from samedeal.rules.cards import RANKS
from samedeal.solver.branching import Branching
from samedeal.solver.solver import solve
from samedeal.solver.state import state_of
from tests.solver.exhaustive import can_be_won
from tests.solver.tables import after, endgame, never

LOOKS_SAFE = {
    "its twin needs the foundation": (
        endgame("double-minerva", width=2, t1="QS KS QC", t2="KC KC JC QC"),
        "t1-f",
    ),
    "a King needs the base card": (
        endgame(
            "canfield",
            width=2,
            t1="KS AS",
            t2="QS",
            r="(JS) (TS) (9S) (8S) (7S) (6S) (5S) (4S) (3S) (2S) (QH) KH",
        ),
        "t1-f",
    ),
    "it would change Klondike's draws": (
        endgame(
            "klondike-3",
            width=3,
            t1="KC JH TS",
            t2="KH 9H",
            t3="JC",
            s="(QH) (QC) (KS)",
            w="QS 9S JS TH",
        ),
        "t2-f t3-f w-f",
    ),
}

LOOKS_NEEDLESS = {
    "how far a pass has got": endgame(
        "klondike-3",
        width=3,
        t1="9H TH",
        t2="QH JH KS",
        t3="KD JD",
        s="(QS) (QD)",
        w="TS JS KC KH",
    ),
    "which parent a card lies on, in Canfield": endgame(
        "canfield",
        base="3",
        width=3,
        t1="KD",
        t2="QD QC 2S",
        t3="2D 2C",
        r="(AS) (KC) AD",
        w="AC",
    ),
    "which parent a card lies on, in FreeCell": endgame(
        "freecell",
        width=3,
        t1="KH TS 9D QH QS TC",
        t2="KD 7D JH QC JD",
        t3="KC QD JC TD JS 8D",
        c2="KS",
    ),
}


@pytest.mark.parametrize(("table", "tempting"), LOOKS_SAFE.values(), ids=LOOKS_SAFE)
def test_a_card_that_only_looks_safe_stays(table, tempting):
    assert can_be_won(after(table, tempting.split()), limit=5000) is False
    assert after(table, solve(table, never).moves).won


@pytest.mark.parametrize("table", LOOKS_NEEDLESS.values(), ids=LOOKS_NEEDLESS)
def test_a_difference_that_only_looks_small_is_kept(table):
    assert after(table, solve(table, never).moves).won


def test_a_column_that_fits_on_its_own_top_does_not_move_there():
    game = GAMES["canfield"]
    column = [rank + "CDSH"[n % 2 + n // 13 * 2] for n, rank in enumerate(RANKS[::-1] * 2)]
    state = state_of(Table.from_board(game, {"t1": column, "f1": ["2S"], "r": ["5D"]}))

    direct, _ = Branching(game, None).successors(state)
    assert direct
    assert (0, 0) not in {(each.path[1], each.path[3]) for each in direct}
