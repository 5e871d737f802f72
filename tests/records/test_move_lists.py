import json

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import MoveList, MovesVerdict
from samedeal.records.move_lists import MOST_MOVES, score_moves
from samedeal.records.verifier import verify
from samedeal.rules.dealing import deck_text, shuffle
from tests.support.conformance import conformance
from tests.support.deals import winnable

DECK = list(deck_text(shuffle("example")))


def score(moves, **deal):
    body = {"game": "munger", "moves": moves, **(deal or {"seed": "example"})}
    return verify(json.dumps(body).encode())


def test_a_win_scores_its_position_and_no_bonus():
    seed, line = winnable("munger")
    assert score(line, seed=seed) == MovesVerdict(True, True, 52, 52 * 10 + 14 * 5, None)


def test_no_moves_score_nothing():
    assert score([]) == score("# to do\n") == MovesVerdict(True, False, 0, 0, None)


def test_a_deck_stands_in_for_a_seed():
    moves = ["t1-t3", "draw"]
    expected = MovesVerdict(True, False, 0, 5, None)
    assert score(moves) == score(moves, deck=DECK) == score(moves, deck=",".join(DECK)) == expected


@pytest.mark.parametrize("move", ["s-f1", "t1-t1", "t13-t1", "t1-r", "t1-t2:9"])
def test_an_illegal_move_is_named_with_the_score_before_it(move):
    verdict = score(["t1-t3", move, "draw"])
    assert (verdict.valid, verdict.score) == (False, 5)
    assert (verdict.error.code, verdict.error.seq) == ("illegal_move", 2)
    assert move in verdict.error.message


def test_a_number_or_two_packs_stand_in_for_a_seed():
    two_packs = " , ".join(deck_text(shuffle("example", 2))).replace("T", "10")

    assert not score(["t1-f"], game="freecell", number=1).valid
    assert score(["t6-c1", "t6-c2", "t6-f"], game="freecell", number=1).home == 1
    assert score(["draw"], game="double-minerva", deck=two_packs).valid


def test_nothing_is_played_after_a_win():
    seed, line = winnable("munger")
    verdict = score([*line, "f1-t1"], seed=seed)
    assert (verdict.valid, verdict.won, verdict.error.seq) == (False, True, len(line) + 1)


@pytest.mark.parametrize(
    "form",
    [
        "{move} ",
        "{move},",
        "{move}, ",
        "{move};\t",
        "{move}\r",
        "  {upper}\r\n\r\n",
        "{move}\u00a0",
        "{n}. {move}\n",
        "{n}.{move} ",
        "{n}) {upper}\n",
        "{n}: {move}\n",
        "{n},{move}\r\n",
        "{n}\t{move}\n",
        "# draw, then 2. t1-t2\n{move}# draw\r",
    ],
)
def test_moves_are_read_as_people_write_them(form):
    seed, line = winnable("munger")
    text = "".join(form.format(n=n, move=m, upper=m.upper()) for n, m in enumerate(line, 1))
    assert score(text, seed=seed) == score(line, seed=seed)


@pytest.mark.parametrize(
    ("listed", "cause"),
    [
        ({"moves": ["s-f1", "undo"]}, "Move 2: 'undo' is not a move"),
        ({"moves": "draw 2 3"}, "Move 2 on line 1: '2' is not a move"),
        ({"moves": "t1 t3"}, "Move 1 on line 1: 't1' is not a move"),
        ({"moves": [1]}, r"Expected `str`, got `int` - at `\$.moves\[0\]`"),
        ({"moves": None}, "got `null`"),
        ({"moves": ["draw"] * (MOST_MOVES + 1)}, "more than 100,000 moves"),
        ({"game": "poker"}, "no game 'poker'"),
        ({"seed": None}, "either a seed or a deck"),
        ({"deck": DECK}, "either a seed or a deck"),
        ({"seed": None, "deck": DECK[1:]}, "this one has 51"),
        ({"seed": None, "deck": "AS " * 1000}, r"length <= 2000 - at `\$.deck`"),
    ],
)
def test_what_is_no_list_of_moves_is_refused_with_its_cause(listed, cause):
    with pytest.raises(Refusal, match=cause):
        verify(json.dumps({"game": "munger", "seed": "example", "moves": []} | listed).encode())


def test_games_that_another_program_played_are_legal():
    for trace in conformance("traces.jsonl"):
        moves = [move for move, _ in trace["steps"]]
        verdict = score_moves(MoveList(trace["game"], moves, deck=trace["deck"]))
        home = sum(len(cards.split()) for pile, cards in trace["end"].items() if pile[0] == "f")
        assert (verdict.valid, verdict.won, verdict.home) == (True, trace["won"], home)
