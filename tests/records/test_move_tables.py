"""Lists of moves as spreadsheets save them."""

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import MoveList
from samedeal.records.move_lists import score_moves
from samedeal.records.move_text import MOST_CELLS
from tests.support.deals import winnable


def score(moves, seed="example"):
    return score_moves(MoveList("munger", moves, seed))


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("n,move\n", "{n},{move}\n"),
        ("\ufeffN;MOVE\r\n", "{n};{move}\r\n"),
        ("No.\tMove\r", "{n}\t{move}\r"),
        ('"n","move"\n', '"{n}","{move}"\n'),
        ("", '"{n}","{move}"\n'),
        ("n, move , note\n", "{n}, {move} , good\n"),
        ("  n   move\n", "{n:3}   {move}\n"),
        ("move\n", "{move}\n"),
        ("Moves:\n", "{move} "),
        ("time,move\n", "#N/A,{move}\n"),
        ("move,score\n", "{move},{n}\n"),
        ("#,move,hint\n", "#{n},{move},draw\n"),
        (",,\n,Move #,Move\n", ",{n}.0,{move}\n,,\n\n"),
        ("sep=;\nn;move;time\n", "{n};{move};0,5\n"),
        ("time,racer,move,note\n", '0:05,"Lee, Ann",{move},"a ""move"",\nt1-t2"\n'),
        ("Moves,\nSeed,example\n,\nn,move\n", "{n},{move}\n"),
        ("Draw one\nMove by move, the final\nn,move\n", "{n},{move}\n# draw, draw\n"),
        ("| n | move |\n|---|:---|\n", "| {n} | {move} |\n"),
        ("n,move\n", "{n},{dashed}\n"),
        ("# move list\n# n, move\n", "{move}, "),
    ],
)
def test_a_table_is_read_by_its_move_column(top, row):
    seed, moves = winnable("munger")
    rows = (
        row.format(n=n, move=move, dashed=move.replace("-", "\N{EN DASH}"))
        for n, move in enumerate(moves, 1)
    )
    verdict = score(top + "".join(rows), seed)
    assert (verdict.valid, verdict.won) == (True, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n,move\n1,t1-t3\n\n2,drew", "Move 2 on line 4: 'drew' is not a move"),
        ('move,note\ndraw,"a\nb"\noops,', "Move 2 on line 4: 'oops'"),
        ("n,move\n1,draw\n10,draw\n2,draw", "Line 4 is numbered '2', which is out of order"),
        ("seat,n,move\n0,1,draw\n1,1,draw", "Line 3 is numbered '1'"),
        ("Final\nmove,move\ndraw,draw", "Line 2 has more than one column"),
        ("n,move,note\n1,draw,\n2,,t1-t3", "Line 3 has the move 't1-t3' outside"),
        ("n,move\n1,draw,draw", "Line 2 has the move 'draw' outside"),
        ("n,move\ndraw\n", "Line 2 has the move 'draw' outside"),
        ("n,move\n1,draw\n2 draw", "Line 3 has the move '2 draw' outside"),
        ("n,move\n1,#WERT!\n2,draw", "Move 1 on line 2: '#WERT!' is not a move"),
        ("draw\n#N/A\ndraw", "Move 2 on line 2: '#N/A' is not a move"),
        ("n,move\n1,draw\n2,\n3,draw", "Line 3 has a number but no move"),
        ("Final\nn,move\n1,\n", "no moves under its header on line 2"),
        ("Move list\nt1-t3 draw", "Line 2 has the move 'draw' outside"),
        ('n,move,note\n1,draw,"oh\n2,draw,\n', "Line 2 has a misplaced quotation mark"),
        ("t1-t3\nn,move\n1,draw", "Move 2 on line 2: 'n' is not a move"),
        ("1,t1-t3,0:05\n2,draw,0:07", "on line 1: .* a table needs a header row"),
        ("Final\nt1-t3", "Move 1 on line 1: 'Final' .* A note starts with #"),
        pytest.param("n,move\n" + "," * (MOST_CELLS + 1), "more than 500,000 cells", id="huge"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line(text, cause):
    with pytest.raises(Refusal, match=cause):
        score(text)


def test_rows_that_were_numbered_beforehand_may_stay_empty():
    assert score("n,move,score\n1,t1-t3,5\n2,,\n3,,\nTotal,,5") == score(["t1-t3"])


def test_an_illegal_move_is_counted_among_the_moves_and_named_with_its_line():
    fault = score("Final\nn,move\n1,t1-t3\n2,s-f1").error
    assert (fault.code, fault.seq) == ("illegal_move", 2)
    assert "'s-f1' on line 4" in fault.message


def test_a_seed_is_exact_and_a_fault_points_at_its_white_space():
    seed, moves = winnable("munger")
    assert "ends with white space" in score(moves, f"{seed} ").error.message
    assert "white space" not in score(["s-f1"], "two words").error.message
