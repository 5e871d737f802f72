import pytest

from samedeal.rules import GAMES, NotationError, deal, legal_moves, parse_deck, play, shuffle
from samedeal.rules.dealing import deck_text

EXAMPLE = deck_text(shuffle("example"))


def test_a_seed_gives_the_same_deal_for_ever():
    table = deal(GAMES["munger"], shuffle("example"))

    assert " ".join(EXAMPLE[:8]) == "8D 6S 6D 6H TH 3C TC 9D"
    assert table.board()["t1"] == ["##", "9D", "##", "3H"]
    assert table.board()["r"] == ["KD", "8C", "4S", "3S", "AS", "2H", "5S"]
    assert sorted(map(str, legal_moves(table))) == ["draw", "t1-t3", "t2-t1"]
    assert play(table, "draw").board()["w"] == ["KH"]


def test_martha_starts_with_its_aces_home_and_no_points():
    table = deal(GAMES["martha"], shuffle("example"))

    assert [table.board()[f"f{suit}"] for suit in "1234"] == [["AC"], ["AD"], ["AH"], ["AS"]]
    assert (table.home, table.score) == (4, 0)


@pytest.mark.parametrize(
    "text",
    [
        " ".join(EXAMPLE).lower(),
        ",\r\n".join(EXAMPLE),
        " ".join(EXAMPLE).replace("T", "10").replace("D", "♦").replace("S", "♠️"),
    ],
)
def test_a_deck_is_read_as_people_write_it(text):
    assert parse_deck(text) == shuffle("example")


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        (EXAMPLE[1:], "52 cards, and this one has 51"),
        (("6S", *EXAMPLE[1:]), "6S more than once, and no 8D"),
        (("1X", *EXAMPLE[1:]), "'1X' is not a card"),
    ],
)
def test_a_wrong_deck_is_refused_with_the_cause(cards, reason):
    with pytest.raises(NotationError, match=reason):
        parse_deck(cards)
