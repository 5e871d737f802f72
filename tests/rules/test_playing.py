from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal.rules import (
    GAMES,
    IllegalMove,
    Move,
    NotationError,
    Table,
    can_finish,
    deal,
    legal_moves,
    play,
    shuffle,
)
from samedeal.rules.cards import PACK, turn_up
from samedeal.rules.legality import resolve
from samedeal.rules.moves import parse_move
from samedeal.rules.playing import refills, revealed, reverse


def table(game, **piles):
    return Table.from_board(GAMES[game], {name: cards.split() for name, cards in piles.items()})


@pytest.mark.parametrize(
    ("position", "move", "reason"),
    [
        (table("martha", t1="KS"), "t1-t2", "In Martha an empty pile stays empty."),
        (table("munger", t1="QS"), "t1-t2", "In Munger an empty pile takes only a King."),
        (table("martha-classic", t1="9S 8H"), "t1-t2:2", "takes a single card, not a run"),
        (table("stewart", t1="9S 8H", t2="TD"), "t1-t2:2", "cards move one at a time"),
        (table("munger", t1="7S", t2="8C"), "t1-t2", "Only a red 7 goes on the 8 of clubs"),
        (table("munger", t1="9S 8S", t2="TD"), "t1-t2:2", "only as a face-up run"),
        (table("munger", t1="3C", f1="AC"), "t1-f", "needs the 2 of clubs next"),
        (table("munger", t1="AC"), "t1-f2", "takes diamonds"),
        (table("munger", t1="AC", r="2H"), "t1-r", "No card may be put on the reserve"),
        (table("munger", w="2H"), "draw", "Munger allows one pass"),
        (table("munger", s="##"), "s-f1", "only by a draw"),
        (table("munger", t1="AC"), "t1-t8", "Munger has no pile t8"),
        (table("martha"), "draw", "Martha has no stock"),
        (table("beleaguered-castle", f1="AC", t1="2H"), "f1-t1", "stays on its foundation"),
    ],
)
def test_an_illegal_move_is_refused_in_a_players_words(position, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        play(position, move)


@pytest.mark.parametrize(
    "text", ["", "t1", "t0-t1", "t14-t1", "t1-t2:0", "t1>t2", "draw" + " " * 99]
)
def test_text_that_is_no_move_is_malformed_and_not_illegal(text):
    with pytest.raises(NotationError):
        play(table("munger"), text)


@pytest.mark.parametrize(("text", "written"), [("T1-T2", "t1-t2:2"), (" t3-F ", "t3-f4")])
def test_what_a_move_leaves_open_is_filled_in(text, written):
    position = table("munger", t1="9S 8H", t2="TD", t3="AS")

    assert str(resolve(position, parse_move(text))) == written


def test_both_red_sevens_fit_the_eight_of_spades():
    moves = legal_moves(table("munger", t1="8S", t2="7H", t3="7D"))

    assert sorted(map(str, moves)) == ["t2-t1", "t3-t1"]


def test_moving_cards_to_and_fro_earns_nothing():
    start = table("martha", t1="2H", f1="AC")
    taken_back = play(start, "f1-t1")

    assert start.score == taken_back.score == play(taken_back, "t1-f").score


def test_finishing_needs_foundation_moves_alone_to_win():
    ranks = "A23456789TJQK"
    home = {f"f{n}": " ".join(rank + suit for rank in ranks) for n, suit in enumerate("CDH", 1)}
    home["f4"] = " ".join(rank + "S" for rank in ranks[:11])

    assert can_finish(table("munger", r="KS QS", **home))
    assert not can_finish(table("munger", r="QS KS", **home))
    assert not can_finish(table("munger", t1="## QS", **home))
    assert not can_finish(table("munger", t1="QS", s="##", **home))


def walk(game, seed, steps):
    position, rng = deal(game, shuffle(str(seed), game.packs)), Random(seed)
    for _ in range(steps):
        yield position
        if not (moves := legal_moves(position)):
            return
        position = play(position, rng.choice(moves))


@settings(max_examples=60)
@given(st.sampled_from(list(GAMES.values())), st.integers(0, 10**6))
def test_cards_are_conserved_and_the_score_follows_from_the_position(game, seed):
    for position in walk(game, seed, 80):
        cards = [turn_up(card) for pile in position.piles.values() for card in pile]
        assert sorted(cards) == sorted([*PACK] * game.packs)
        assert position == Table.of(game, position.piles, position.redeals)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_legal_move_can_be_reversed_exactly(game):
    for position in (each for seed in range(3) for each in walk(game, seed, 150)):
        for move in legal_moves(position):
            effects = len(revealed(position, move)), refills(position, move)
            assert reverse(play(position, move), move, *effects) == position


@settings(max_examples=25)
@given(st.sampled_from(list(GAMES.values())), st.integers(0, 10**6))
def test_a_move_is_accepted_exactly_if_it_is_listed_as_legal(game, seed):
    *_, position = walk(game, seed, 25)

    def accepted(move):
        try:
            return resolve(position, move) == move
        except IllegalMove:
            return False

    every = [Move(a, b, count) for a in game.piles for b in game.piles for count in range(1, 7)]
    listed = [move for move in legal_moves(position) if 1 <= move.count < 7]
    assert set(filter(accepted, every)) == set(listed)
