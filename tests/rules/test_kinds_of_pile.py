"""Cells, a base rank, a reserve that fills spaces, and draws of three."""

import pytest

from samedeal.rules import GAMES, IllegalMove, NotationError, Table, legal_moves, play, shuffle
from samedeal.rules.cards import FACE_DOWN, card_text, parse_card
from samedeal.rules.dealing import deal_seed, deck_text
from samedeal.rules.moves import DRAW
from samedeal.rules.numbered import HIGHEST_NUMBER, numbered_deck
from samedeal.rules.playing import revealed


def table_of(game, **piles):
    """A card in lower case lies face down."""

    def card(text):
        return parse_card(text) | (FACE_DOWN if text[1].islower() else 0)

    return Table.of(GAMES[game], {k: bytes(map(card, v.split())) for k, v in piles.items()})


def moves_from(table, source):
    return sorted(str(move) for move in legal_moves(table) if move.source == source)


def reason(table, move):
    with pytest.raises(IllegalMove) as refused:
        play(table, move)
    return str(refused.value)


def test_canfield_deals_the_first_card_home_for_no_points():
    first, *deck = deck_text(shuffle("example"))
    table = deal_seed(GAMES["canfield"], "example")
    board = table.board()

    assert [card for name in table.game.foundations for card in board[name]] == [first]
    assert [board[f"t{n}"] for n in (1, 2, 3, 4)] == [[card] for card in deck[:4]]
    assert (board["r"], len(board["s"])) == (["##"] * 12 + [deck[16]], 34)
    assert (table.home, table.score) == (1, 0)


def test_canfield_starts_foundations_with_the_base_and_wraps():
    table = table_of("canfield", f1="KC", t1="KH", t2="AC", t3="AD", t4="5S")

    assert moves_from(table, "t1") == ["t1-f3", "t1-t2"]
    assert moves_from(table, "t2") == ["t2-f1"]
    assert reason(table, "t3-f") == "That foundation needs the King of diamonds next."
    assert reason(table, "t4-t2") == (
        "Only a red King goes on the Ace of clubs, not the 5 of spades."
    )


def test_canfield_moves_the_top_card_or_the_whole_pile():
    table = table_of("canfield", f1="2C", t1="9H 8S 7D", t2="TS", t3="9D", t4="8C")

    assert moves_from(table, "t1") == ["t1-t2:3", "t1-t4"]
    assert reason(table, "t1-t3:2") == "In Canfield a pile's top card moves, or the whole pile."


def test_the_reserve_fills_a_space_as_part_of_the_move_and_earns_nothing():
    table = table_of("canfield", f1="2C", t1="9H", t2="TS", r="4d 6S")
    filled = play(table, "t1-t2")

    assert (filled.board()["t1"], filled.board()["r"], filled.score) == (["6S"], ["4D"], 0)


def test_without_a_reserve_a_space_takes_a_card_or_a_pile():
    table = table_of("canfield", f1="2C", t1="9H 8S 7D", t2="KS", t3="KC", w="4H")

    assert moves_from(table, "t1") == ["t1-t4", "t1-t4:3"]
    assert moves_from(table, "w") == ["w-t4"]


def test_a_draw_turns_three_and_the_last_of_a_pass_may_be_short():
    table = table_of("klondike-3", s="5c 4c 3c 2c Ac")
    first = play(table, DRAW)
    second = play(first, DRAW)

    assert [*map(card_text, revealed(table, DRAW))] == first.board()["w"] == ["AC", "2C", "3C"]
    assert second.board()["w"] == ["AC", "2C", "3C", "4C", "5C"]
    assert play(second, DRAW).piles == table.piles


def test_a_run_needs_room_and_the_space_that_it_goes_to_is_none():
    others = {f"t{n}": card for n, card in enumerate(("KC", "KD", "KH", "KS", "QC"), 3)}
    cells = {"c1": "2C", "c2": "2D", "c3": "2H"}
    table = table_of("freecell", t1="9H 8S 7D 6C", t2="TS", **others, **cells)

    assert moves_from(table, "t1") == ["t1-c4", "t1-t2:4", "t1-t8", "t1-t8:2"]
    assert reason(play(table, "t7-c4"), "t1-t8:3") == (
        "That run has 3 cards, and the empty cells and piles let only 2 move."
    )


def test_a_cell_holds_one_card_and_gives_none_to_another():
    table = table_of("freecell", t1="9H 8S", c1="2C")

    assert reason(table, "t1-c1") == reason(table, "t1-c2:2") == "A cell holds one card."
    assert reason(table, "c1-c2") == "No card goes from cell to cell."


def test_numbered_deals_are_microsofts():
    first, lost = (" ".join(deck_text(numbered_deck(GAMES["freecell"], n))) for n in (1, 11982))

    assert first.startswith("JD 2D 9H JC 5D 7H 7C 5H")
    assert first.endswith("6S 9C 2H 6H")
    assert lost.startswith("AH AS 4H AC 2D 6S TS JS")


@pytest.mark.parametrize(
    ("game", "number", "cause"),
    [
        ("freecell", 0, "from 1 to 2,147,483,647"),
        ("freecell", HIGHEST_NUMBER + 1, "from 1 to 2,147,483,647"),
        ("munger", 1, "Only FreeCell has numbered deals, not Munger"),
    ],
)
def test_a_number_that_no_deal_has_is_refused(game, number, cause):
    with pytest.raises(NotationError, match=cause):
        numbered_deck(GAMES[game], number)
